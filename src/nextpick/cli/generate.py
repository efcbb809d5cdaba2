"""``nextpick generate``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nextpick.cli import options
from nextpick.cli.display import note, progress_bar


def generate(
    problem: Annotated[str, Argument(help="tsp, mis or mvc.")],
    file: Annotated[Path, Argument(help="The data set to write, or to go on with.")],
    count: Annotated[int, Option(min=1, help="How many instances.")],
    size: Annotated[int, Option(help="Cities or vertices.")],
    largest: Annotated[int | None, Option(help="Draw sizes from --size up to this.")] = None,
    distribution: Annotated[
        list[str] | None,
        Option(help="uniform or clustered; er, ba or rb. Repeat it to use several in turn."),
    ] = None,
    seed: options.Seed = 0,
    exact: Annotated[bool, Option("--exact", help="Prove each label optimal.")] = False,
    time_limit: options.TimeLimit = None,
    optima: Annotated[
        int, Option(help="Searches per instance; all different optima are kept.")
    ] = 1,
    workers: options.Workers = None,
) -> None:
    """Make and label random instances. Run it again to resume, or to add more."""
    from nextpick.experiments.generate import Recipe
    from nextpick.experiments.generate import generate as generate_file
    from nextpick.experiments.workers import local_workers
    from nextpick.methods.solve import available_cores

    distributions = tuple(distribution or ())
    recipe = Recipe(problem, size, largest, distributions, seed, exact, time_limit, optima)
    with local_workers(workers or available_cores()) as executor, progress_bar(count) as show:
        generate_file(recipe, count, file, executor, lambda done: show("labelling", done))
    note(f"Wrote {file}")
