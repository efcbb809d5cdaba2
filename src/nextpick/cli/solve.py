"""``nextpick solve``"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from nextpick.cli import options
from nextpick.cli.display import ShowProgress, note, progress_bar

if TYPE_CHECKING:
    from nextpick.core.result import Progress, Result

INTERRUPTED = 130


def solve(
    file: Annotated[Path, Argument(help="A TSPLIB file, a research text file or a data set.")],
    problem: options.Problem = None,
    index: Annotated[int | None, Option(help="Which of a file's instances, from 0.")] = None,
    method: options.Method = "auto",
    model: options.Model = None,
    commit: options.Commit = None,
    width: options.Width = None,
    rule: options.Rule = None,
    time_limit: options.TimeLimit = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    as_json: options.Json = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a TSPLIB tour, or a list of vertices.")
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the tour: .png, .svg, .pdf or .jpg.")] = None,
) -> None:
    """Solve the instance in a file. Ctrl-C keeps the best solution so far."""
    from nextpick.core.errors import Interrupted
    from nextpick.core.files import check_target
    from nextpick.formats.reading import read
    from nextpick.formats.writing import write_solution
    from nextpick.methods.solve import named_method
    from nextpick.methods.solve import solve as solve_instance

    chosen = named_method(method, {"model": model, "commit": commit, "width": width, "rule": rule})
    instance = read(file, problem, index)
    if output is not None:
        check_target(output, file)
    if plot is not None:
        from nextpick.experiments.plots import check_plottable, plot_tour

        check_target(plot, file, output)
        check_plottable(instance, plot)

    with progress_bar(time_limit) as show:
        try:
            result = solve_instance(
                instance, chosen, time_limit, seed, threads, device=device, progress=_Watch(show)
            )
        except Interrupted as interruption:
            result = interruption.result

    try:
        if output is not None:
            write_solution(output, instance, result)
    finally:  # Whichever of the two fails, the other keeps the result.
        print(json.dumps(result.to_dict()) if as_json else _describe(result, output is None))
    if plot is not None:
        plot_tour(instance, result, file.name, plot)
    if result.status == "interrupted":
        raise Exit(INTERRUPTED)


class _Watch:
    def __init__(self, show: ShowProgress) -> None:
        self._show = show
        self._announced = False

    def __call__(self, progress: "Progress") -> None:
        if progress.stage == "compiling" and not self._announced:
            self._announced = True
            note("Compiling for this machine. It happens once, outside the time limit.")
        objective = "" if progress.objective is None else f" {progress.objective:,.8g}"
        self._show(progress.stage + objective, progress.seconds)


def _describe(result: "Result", with_solution: bool) -> str:
    lines = [f"objective  {result.objective:.15g}"]
    if result.bound is not None:
        lines.append(f"bound      {result.bound:.15g}")
    lines += [f"status     {result.status}", f"seconds    {result.seconds:.3f}"]
    if with_solution:
        lines.insert(0, "solution   " + " ".join(map(str, result.labels)))
    return "\n".join(lines)
