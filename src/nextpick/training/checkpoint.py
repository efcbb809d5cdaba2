"""Everything that a run needs to go on exactly where it was, in one safetensors file."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor
from torch.optim import Optimizer

from nextpick.core.errors import InputError
from nextpick.core.files import replacing
from nextpick.models.model import reading_model
from nextpick.models.spec import ModelSpec
from nextpick.models.torch_runner import NETWORK_PREFIX, read_checkpoint, under
from nextpick.nn.network import Network
from nextpick.training.config import Config
from nextpick.training.sampler import Sampler

LAST_NAME = "last.safetensors"


@dataclass(frozen=True)
class Epoch:
    epoch: int
    steps: int
    seconds: float
    """Processor time spent on steps so far."""
    loss: float
    validation_loss: float
    gap: float
    """Of greedy solutions to the validation instances, in per cent."""


@dataclass
class Position:
    """How far a run has come."""

    steps: int = 0
    seconds: float = 0.0
    loss_sum: float = 0.0
    """Over the steps of the unfinished epoch."""
    history: list[Epoch] = field(default_factory=list)


@dataclass
class Snapshot:
    """The live parts of a run, which can be saved and restored in place."""

    config: Config
    data_digest: int
    network: Network
    optimizers: Sequence[Optimizer]
    sampler: Sampler
    position: Position = field(default_factory=Position)

    def save_network(self, path: Path) -> None:
        self._write(path, {}, {})

    def save(self, path: Path) -> None:
        tensors = self._sampler_tensors()
        for index, optimizer in enumerate(self.optimizers):
            for weight, moments in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer.{index}.{weight}.{k}": v for k, v in moments.items()}
        notes = {"run": self._identity(), "position": json.dumps(dataclasses.asdict(self.position))}
        self._write(path, tensors, notes)

    def restore(self, path: Path) -> None:
        with reading_model(path):
            tensors, notes = read_checkpoint(path)
            ModelSpec.from_metadata(notes)
            earlier, position = json.loads(notes["run"]), json.loads(notes["position"])
        now = json.loads(self._identity())
        if changed := [key for key in earlier if earlier[key] != now[key]]:
            raise InputError(
                f"{path.parent} holds a run that differs in {', '.join(changed)}; "
                "choose another folder"
            )
        self.network.load_state_dict(under(NETWORK_PREFIX, tensors))
        for name, live in self._sampler_tensors().items():
            live.copy_(tensors[name])
        for index, optimizer in enumerate(self.optimizers):
            state: dict[int, dict[str, Tensor]] = defaultdict(dict)
            for name, value in under(f"optimizer.{index}.", tensors).items():
                weight, moment = name.split(".")
                state[int(weight)][moment] = value
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        history = [Epoch(**epoch) for epoch in position.pop("history")]
        self.position = Position(**position, history=history)

    def _sampler_tensors(self) -> dict[str, Tensor]:
        return {
            "sampler.followed": torch.from_numpy(self.sampler.followed),
            "sampler.shown": torch.from_numpy(self.sampler.shown),
        }

    def _identity(self) -> str:
        """What must not change within a run. Files may move, and machines differ."""
        settings = dataclasses.asdict(self.config)
        del settings["compile"], settings["recompute"]
        del settings["data"]["train"], settings["data"]["validation"]
        return json.dumps(settings | {"the training examples": self.data_digest})

    def _write(self, path: Path, tensors: dict[str, Tensor], notes: dict[str, str]) -> None:
        tensors |= {NETWORK_PREFIX + k: v for k, v in self.network.state_dict().items()}
        with replacing(path) as draft:
            metadata = self.config.model.to_metadata() | notes
            draft.write_bytes(safetensors.torch.save(tensors, metadata))
