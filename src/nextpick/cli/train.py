"""``nextpick train``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nextpick.cli import options
from nextpick.cli.display import note, progress_bar


def train(
    config: Annotated[Path, Argument(help="A TOML file of settings.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="The run's folder. [default: runs/NAME]")
    ] = None,
    device: options.TrainingDevice = "auto",
    threads: options.Threads = None,
) -> None:
    """Train a model. Run it again to resume."""
    from nextpick.training.config import read_config

    settings = read_config(config)
    from nextpick.training.checkpoint import Position
    from nextpick.training.loop import train as train_model
    from nextpick.training.process import tune_process

    tune_process(threads)
    folder, noted = output or Path("runs", config.stem), 0
    with progress_bar(1) as show:

        def watch(done: float, position: Position) -> None:
            nonlocal noted
            for epoch in position.history[noted:]:
                note(
                    f"epoch {epoch.epoch}: {epoch.steps} steps, loss {epoch.loss:.4f}, "
                    f"validation loss {epoch.validation_loss:.4f}, gap {epoch.gap:.3f}%"
                )
            noted = len(position.history)
            show(f"step {position.steps}", done)

        history = train_model(settings, folder, device, watch)
    best = min(epoch.gap for epoch in history)
    note(f"Best gap {best:.3f}%. To use it: nextpick solve FILE --method greedy --model {folder}")
