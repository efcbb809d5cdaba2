"""``nextpick solve``"""

import gc
import json
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from nextpick.cli import options
from nextpick.cli.display import ShowProgress, note, progress_bar
from nextpick.cli.signals import uninterrupted

if TYPE_CHECKING:
    from nextpick.core.result import Progress, Result

INTERRUPTED = 130
HOLDS = (
    "A table's layout. For a tour: points, vectors, strokes, distances, triangle, edges or arcs. "
    "For a graph: edges, counted-edges, neighbours or matrix."
)


def solve(
    context: Context,
    file: Annotated[Path, Argument(help="A table, map, TSPLIB or graph file, or - for stdin.")],
    problem: options.Problem = None,
    method: options.Method = "auto",
    time_limit: options.TimeLimit = None,
    gap: Annotated[
        str | None, Option(help="Stop once proved this close, as in 1%. 0 gives the closest bound.")
    ] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write .csv, .xlsx, .json, .gpx, .kml, .svg, .tour, .sol…"),
    ] = None,
    plot: Annotated[
        Path | None, Option(help="Draw the solution: .png, .svg, .pdf or .jpg.")
    ] = None,
    plot_heatmap: Annotated[Path | None, Option(help="Draw the network's first pass.")] = None,
    plot_convergence: Annotated[Path | None, Option(help="Draw the objective over time.")] = None,
    open_path: Annotated[bool, Option("--open", help="Do not return to the first city.")] = False,
    start: Annotated[str | None, Option(help="The first city's name or number.")] = None,
    end: Annotated[str | None, Option(help="The last city's. It implies --open.")] = None,
    initial: Annotated[Path | None, Option(help="A solution to start from: a TSPLIB tour.")] = None,
    complement: Annotated[bool, Option("--complement", help="Of the graph, for cliques.")] = False,
    option: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="One of the problem's own options. It may be repeated."),
    ] = None,
    index: Annotated[int | None, Option(help="Which of a file's instances, from 0.")] = None,
    columns: Annotated[str | None, Option(help="Those to read, as in lat,lon or 2,3.")] = None,
    name_column: Annotated[str | None, Option(help="The column of the cities' names.")] = None,
    metric: Annotated[str | None, Option(help="Of a table: euclidean, haversine, cosine…")] = None,
    holds: Annotated[str | None, Option(help=HOLDS)] = None,
    delimiter: Annotated[str | None, Option(help="The character between cells, or tab.")] = None,
    decimal: Annotated[str | None, Option(help="The decimal mark: . or ,")] = None,
    sheet: Annotated[str | None, Option(help="Which table: a sheet, or a JSON key.")] = None,
    distances: Annotated[
        Path | None, Option(help="The places' costs: a matrix, rows, or OSRM's or Google's reply.")
    ] = None,
    cost: Annotated[str | None, Option(help="Which of several, such as duration.")] = None,
    stops: Annotated[
        str | None, Option(help="Visit these nodes of an edge list: a,b,c or a file, or all.")
    ] = None,
    model: options.Model = None,
    commit: options.Commit = None,
    width: options.Width = None,
    rule: options.Rule = None,
    heatmap: options.Heatmap = None,
    reviser: options.Reviser = None,
    preset: options.Preset = None,
    postprocess: options.Postprocess = None,
    device: options.Device = "cpu",
) -> None:
    """Solve the instance in a file. Ctrl-C or SIGTERM keeps the best solution so far."""
    import nextpick
    from nextpick.cli.solve_options import adjusted, initial_solution, share_of
    from nextpick.cli.solve_pictures import Pictures
    from nextpick.core.document import TableOptions
    from nextpick.formats.reading import read_with_origin, summarise
    from nextpick.formats.writing import check_writable

    # The heatmap can use a model even where the method has none.
    solver = None if plot_heatmap and method not in ("greedy", "beam", "rebuild") else model
    chosen = options.chosen_method(context.params | {"model": solver})
    share = share_of(gap)
    table = TableOptions(
        columns=None if columns is None else columns.split(","),
        name_column=name_column,
        metric=metric,
        holds=holds,
        delimiter="\t" if delimiter in ("tab", r"\t") else delimiter,
        decimal=decimal,
        sheet=sheet,
        distances=distances,
        cost=cost,
        stops=stops,
    )
    parsed = read_with_origin(file, problem, index, table)
    gc.freeze()  # The rows that were read last until the end, so no collection need visit them.
    flags: dict[str, str | bool | None] = {
        "open": open_path,
        "start": start,
        "end": end,
        "complement": complement,
    }
    instance = adjusted(parsed.instance, flags, option or [])
    first = initial_solution(initial, instance)
    if output is not None:
        check_writable(output, instance, file)
    pictures = Pictures(plot, plot_heatmap, plot_convergence)
    pictures.check(instance, file, output, initial, *instance.other_sources)
    note(summarise(parsed))
    pictures.draw_heatmap(instance, model)

    with ExitStack() as saving:
        with progress_bar(time_limit) as show:
            try:
                result = nextpick.solve(
                    instance, chosen, time_limit, seed, threads, first, device, _Watch(show), share
                )
            except nextpick.Interrupted as interruption:
                result = interruption.result
            saving.enter_context(uninterrupted())  # Clearing the bar takes time too.
        written = False
        try:
            if output is not None:
                nextpick.write(output, instance, result)
                written = True
        finally:  # Whichever of the two fails, the other keeps the result.
            print(json.dumps(result.to_dict()) if as_json else _describe(result, not written))
    pictures.draw_result(instance, result)
    if result.status == "interrupted":
        raise Exit(INTERRUPTED)


class _Watch:
    """Shows a solve's progress, and says once why a first run is slow to start."""

    def __init__(self, show: ShowProgress) -> None:
        self._show = show
        self._announced = False

    def __call__(self, progress: "Progress") -> None:
        from nextpick.core.result import describe_gap

        if progress.stage == "compiling" and not self._announced:
            self._announced = True
            note("Compiling for this machine. It happens once, outside the time limit.")
        objective = "" if progress.objective is None else f" {progress.objective:,.8g}"
        if gap := describe_gap(progress.objective, progress.bound):
            objective += f", {gap}"
        self._show(progress.stage + objective, progress.seconds)


def _describe(result: "Result", with_solution: bool) -> str:
    rows = result.summary()
    if with_solution:
        # Quoted, so that a name's commas and control characters stay text on a terminal.
        listed = {"solution": result.labels} | ({"walk": result.walk} if result.walk else {})
        rows = {name: ", ".join(map(repr, each)) for name, each in listed.items()} | rows
    return "\n".join(f"{name:<10} {text}" for name, text in rows.items())
