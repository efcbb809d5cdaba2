"""The travelling salesman problem's parts, gathered for the rest of the package."""

from collections.abc import Callable
from typing import Any

from nextpick.core.formats import ANY_SUFFIX, Formats, Plots, lazy
from nextpick.core.loading import loading
from nextpick.core.run import Run
from nextpick.core.toolkit import Bound, Learning, Proof, Toolkit
from nextpick.problems.costs.metrics import NO_HUB
from nextpick.problems.tsp import generators, pipeline
from nextpick.problems.tsp.bounds import held_karp
from nextpick.problems.tsp.construction.first_tour import construct
from nextpick.problems.tsp.construction.partial import FEW_CITIES, RULES, PartialTours
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.learning import residual, whole_graph
from nextpick.problems.tsp.learning.lns import TourLNS
from nextpick.problems.tsp.mslc.attention.segments import segment
from nextpick.problems.tsp.options import OPTIONS
from nextpick.problems.tsp.standard_form import standard_form


def _obstacle_to_learning(instance: TSP) -> str | None:
    if instance.entries is not None:
        return "a distance matrix"
    if instance.points is not None and (axes := instance.points.shape[1]) > 2:
        return f"points in {'three' if axes == 3 else axes} dimensions"
    hub = instance.metric.hub
    if not instance.closed or (hub != NO_HUB and (instance.fixed_edges == hub).sum() < 2):
        return "a path with a free end"
    return "an X-ray metric" if instance.metric_name.startswith("xray") else None


def _prove(run: Run[TSP]) -> None:
    with loading():  # Only a proof loads HiGHS.
        from nextpick.problems.tsp.bounds.branch_and_cut import prove

    prove(run)


def _hook(reference: str) -> Callable[..., Any]:
    return lazy(f"{__package__}.{reference}")


FORMATS: Formats[TSP] = Formats(
    read=_hook("formats.reading:read"),
    writers={
        ".csv": _hook("formats.writing:format_delimited"),
        ".tsv": _hook("formats.writing:format_delimited"),
        ".xlsx": _hook("formats.writing:format_workbook"),
        ".json": lazy("nextpick.formats.writing:format_json"),
        ".geojson": _hook("formats.geojson:format_route"),
        ".gpx": _hook("formats.navigation:format_gpx"),
        ".kml": _hook("formats.navigation:format_kml"),
        ".svg": _hook("formats.svg:format_svg"),
        ".tour": _hook("formats.tsplib:format_tour"),
        ANY_SUFFIX: _hook("formats.tsplib:format_tour"),
    },
    check_output=_hook("formats.writing:check_output"),
    read_solution=_hook("formats.tsplib:parse_tour"),
    describe=_hook("formats.reading:describe"),
)
PLOTS: Plots[TSP] = Plots(
    solution=_hook("plots.tours:plot_tour"),
    heatmap=_hook("plots.tours:draw_heatmap"),
    check=_hook("plots.tours:drawable"),
    check_heatmap=_hook("plots.tours:check_heatmap"),
)
TOURS = Toolkit(
    problem=TSP,
    formats=FORMATS,
    plots=PLOTS,
    options=OPTIONS,
    standard_form=standard_form,
    generators={
        "uniform": generators.uniform,
        "clustered": generators.clustered,
        "gridded": generators.gridded,
        "lines": generators.lines,
    },
    samples=_hook("samples:samples"),
    large_sample=lambda rng: generators.uniform(FEW_CITIES + 1, rng),
    states={"segment": segment},
    learning=Learning(
        begin=PartialTours,
        rules=RULES,
        encodings={
            "residual": residual.RESIDUAL,
            "input_bit": whole_graph.INPUT_BIT,
            "input_bit_knn": whole_graph.INPUT_BIT_KNN,
            "complete": whole_graph.COMPLETE,
            "positions": whole_graph.POSITIONS,
        },
        default_model="tsp",
        obstacle=_obstacle_to_learning,
        lns=TourLNS,
    ),
    construct=construct,
    search=pipeline.search,
    bound=Bound(held_karp.prepare, held_karp.is_cheap),
    proof=Proof(_prove, size_limit=3_000),
)
