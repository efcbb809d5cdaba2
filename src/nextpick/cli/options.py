"""Options that several commands take."""

from typing import Annotated

from typer import Option

Problem = Annotated[str | None, Option(help="tsp, mis or mvc, where the file does not say.")]
Method = Annotated[str, Option(help="auto, greedy, beam, exact or plain.")]
Model = Annotated[str | None, Option(help="For greedy and beam: a shipped name or a path.")]
Commit = Annotated[
    float | None, Option(help="For greedy: the share of open decisions made per pass, 0 to 1.")
]
Width = Annotated[int | None, Option(help="For beam: how many partial solutions to keep.")]
Rule = Annotated[str | None, Option(help="For greedy and beam: which choices may come next.")]
TimeLimit = Annotated[float | None, Option(help="Seconds per instance.")]
Seed = Annotated[int, Option(help="Of all random choices.")]
Device = Annotated[str, Option(help="Where a network runs: cpu or cuda.")]
TrainingDevice = Annotated[str, Option(help="cpu, cuda, or auto for a GPU if there is one.")]
Threads = Annotated[int | None, Option(min=1, help="The most to use. [default: one per core]")]
Workers = Annotated[int | None, Option(min=1, help="Processes. [default: one per core]")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
