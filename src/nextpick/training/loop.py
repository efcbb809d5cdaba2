"""The training loop."""

import dataclasses
import math
import time
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from nextpick.core.arrays import Ints
from nextpick.core.errors import InputError
from nextpick.core.example import Example
from nextpick.core.settings import require
from nextpick.formats.reading import read_examples
from nextpick.models.model import BEST_NAME, EXPORT_NAME, Model, locate, reading_model
from nextpick.models.torch_runner import TorchRunner, find_device, load_network, new_network
from nextpick.nn.network import Network
from nextpick.training.checkpoint import LAST_NAME, Epoch, Position, Snapshot
from nextpick.training.config import Config
from nextpick.training.exporting import export_checkpoint
from nextpick.training.objectives import cross_entropy, pose
from nextpick.training.optimizers import new_optimizers, rate_factor
from nextpick.training.sampler import Sampler
from nextpick.training.validation import validate

SAVE_SECONDS = 60
Watcher = Callable[[float, Position], None]
"""Called after each step with the share of the run that is done."""


def train(
    config: Config,
    folder: Path,
    device: str = "auto",
    watch: Watcher | None = None,
    export: bool = True,
) -> list[Epoch]:
    """Train in ``folder``, or go on with the run that is there, and return every epoch's figures.

    The epoch with the best validation gap is kept as a checkpoint, and exported at the end.
    """
    trainer = Trainer(config, device)
    snapshot = trainer.snapshot
    if (folder / LAST_NAME).exists():
        snapshot.restore(folder / LAST_NAME)
    elif any((folder / name).exists() for name in (BEST_NAME, EXPORT_NAME)):
        raise InputError(f"{folder} holds a model but no run to resume; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    snapshot.save(folder / LAST_NAME)
    position, saved = snapshot.position, time.monotonic()

    with SummaryWriter(folder / "tensorboard", purge_step=position.steps + 1) as board:
        while len(position.history) < config.epochs:
            board.add_scalar("step/loss", trainer.step(), position.steps)
            epoch_ended = trainer.epochs_done() >= len(position.history) + 1
            if epoch_ended:
                epoch = trainer.close_epoch()
                for name in ("loss", "validation_loss", "gap"):
                    board.add_scalar(f"epoch/{name}", getattr(epoch, name), position.steps)
                if epoch.gap <= min(earlier.gap for earlier in position.history):
                    snapshot.save_network(folder / BEST_NAME)
            if epoch_ended or time.monotonic() - saved > SAVE_SECONDS:
                snapshot.save(folder / LAST_NAME)
                saved = time.monotonic()
            if watch is not None:
                watch(min(trainer.epochs_done() / config.epochs, 1), position)
    if export:
        export_checkpoint(folder / BEST_NAME, folder / EXPORT_NAME)
    return position.history


class Trainer:
    """Takes steps. All randomness derives from the seed and the step's number."""

    def __init__(self, config: Config, device: str) -> None:
        self.config = config
        torch.manual_seed(config.seed)
        network = _first_network(config)
        self.runner = TorchRunner(network, find_device(device))
        self.model = Model(config.model, self.runner)
        data = config.data
        examples = self._read(data.train)
        self.validation = self._read(data.validation, data.validation_instances)
        self.size = len(examples)
        self.steps_per_epoch = -(-self.size * data.partials // config.batch_size)
        sampler = Sampler(examples, config.model, data.sampling, data.augment, config.seed)
        optimizers = new_optimizers(network, config.optimizer)
        digest = zlib.crc32(np.concatenate([example.solutions[0] for example in examples]).data)
        self.snapshot = Snapshot(config, digest, network, optimizers, sampler)
        self._warm = False
        network.recompute = config.recompute
        if config.compile:
            network.compile_parts()

    def step(self) -> float:
        config, snapshot, position = self.config, self.snapshot, self.snapshot.position
        started = self._clock()
        rng = np.random.default_rng([config.seed, 1, position.steps])
        torch.manual_seed(int(rng.integers(2**63)))
        self._set_rate()

        snapshot.network.train()
        snapshot.network.zero_grad()
        parts = np.array_split(self._next_examples(), config.batch_parts)
        loss = sum(self._add_gradients(examples, rng) for examples in parts)
        require(math.isfinite(loss), f"the loss diverged at step {position.steps}; lower 'rate'")
        if config.optimizer.clip is not None:
            torch.nn.utils.clip_grad_norm_(snapshot.network.parameters(), config.optimizer.clip)
        with self._precision():
            for optimizer in snapshot.optimizers:
                optimizer.step()

        position.steps += 1
        position.loss_sum += loss
        if self._warm:  # A process's first step is mostly compilation.
            position.seconds += self._clock() - started
        self._warm = True
        return loss

    def epochs_done(self) -> float:
        position, minutes = self.snapshot.position, self.config.minutes
        if minutes is None:
            return position.steps / self.steps_per_epoch
        return self.config.epochs * position.seconds / (60 * minutes)

    def close_epoch(self) -> Epoch:
        position = self.snapshot.position
        steps = position.steps - (position.history[-1].steps if position.history else 0)
        validation_loss, gap = validate(self.model, self.validation, self.config)
        number, loss = len(position.history) + 1, position.loss_sum / steps
        epoch = Epoch(number, position.steps, position.seconds, loss, validation_loss, gap)
        position.history.append(epoch)
        position.loss_sum = 0.0
        return epoch

    def _add_gradients(self, examples: Ints, rng: np.random.Generator) -> float:
        """Returns these examples' share of the batch's loss."""
        config, sampler = self.config, self.snapshot.sampler
        batch = sampler.draw(examples, rng)
        with self._precision():
            logits = self.runner.forward(pose(batch, config.model, rng))
        loss = cross_entropy(logits, batch.targets, config.balance_classes)
        loss = loss * (len(examples) / config.batch_size)
        loss.backward()
        sampler.observe(batch, logits.detach().cpu().numpy(), rng)
        return loss.item()

    def _clock(self) -> float:
        """Processor time does not depend on what else runs, but it does not see a GPU's work."""
        return time.process_time() if self.runner.device.type == "cpu" else time.monotonic()

    def _precision(self) -> torch.autocast:
        mixed = self.config.precision == "bfloat16"
        return torch.autocast(self.runner.device.type, torch.bfloat16, enabled=mixed)

    def _set_rate(self) -> None:
        settings = self.config.optimizer
        losses = [epoch.validation_loss for epoch in self.snapshot.position.history]
        progress = min(self.epochs_done() / self.config.epochs, 1)
        for optimizer in self.snapshot.optimizers:
            for weights in optimizer.param_groups:
                weights["lr"] = settings.rate * rate_factor(settings.schedule, progress, losses)

    def _next_examples(self) -> Ints:
        """The next batch from an endless run of shuffles of the training set."""
        first = self.snapshot.position.steps * self.config.batch_size
        laps, places = np.divmod(np.arange(first, first + self.config.batch_size), self.size)
        shuffles = {lap: _shuffle(self.size, self.config.seed, lap) for lap in laps.tolist()}
        return np.concatenate([order[places[laps == lap]] for lap, order in shuffles.items()])

    def _read(self, path: str, limit: int | None = None) -> Sequence[Example]:
        examples = read_examples(path, self.config.model.problem, limit)
        require(all(each.solutions for each in examples), f"{path}: an instance has no label")
        self.model.check([example.instance for example in examples])
        return examples


@lru_cache(maxsize=2)
def _shuffle(size: int, seed: int, lap: int) -> Ints:
    return np.random.default_rng([seed, 2, lap]).permutation(size)


def _first_network(config: Config) -> Network:
    network = new_network(config.model)
    if config.start_from is not None:
        path = locate(config.start_from)
        with reading_model(path):
            spec, trained = load_network(path)
        same = spec.shape == config.model.shape
        same &= (
            dataclasses.replace(spec.network, dropout=config.model.network.dropout)
            == config.model.network
        )
        require(same, f"[model] must match that of {config.start_from}: {spec}")
        network.load_state_dict(trained.state_dict())
    return network
