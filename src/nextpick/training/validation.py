"""A model's loss and decoded gap on held-out examples."""

from collections.abc import Sequence

import numpy as np
import torch

from nextpick.core.arrays import Ints
from nextpick.core.budget import Budget
from nextpick.core.example import Example
from nextpick.core.gaps import gap
from nextpick.methods.decoding import decode, predictor
from nextpick.models.model import Model
from nextpick.training.config import Config
from nextpick.training.objectives import cross_entropy, pose
from nextpick.training.sampler import Sampler


def validate(model: Model, examples: Sequence[Example], config: Config) -> tuple[float, float]:
    """The mean loss and the mean gap. Every call draws the same partial solutions."""
    spec, budget, rng = config.model, Budget(), np.random.default_rng(config.seed)
    sampling = "empty" if config.data.sampling == "empty" else "uniform"
    sampler = Sampler(examples, spec, sampling, augment=False, seed=config.seed)
    chunks: list[Ints] = np.array_split(
        np.arange(len(examples)), -(-len(examples) * config.batch_parts // config.batch_size)
    )
    losses, gaps = [], []
    for chunk in chunks:
        batch = sampler.draw(chunk, rng)
        logits = torch.from_numpy(model.runner(pose(batch, spec, rng), budget))
        losses.append(cross_entropy(logits, batch.targets, config.balance_classes).item())
    for chunk in chunks:
        instances = [examples[index].instance for index in chunk]
        partial = spec.toolkit.begin(instances, spec.choose_rule(None), rng)
        for _ in decode(partial, predictor(model, budget, rng), spec.commit, budget):
            pass
        for index, instance, solution in zip(chunk, instances, partial.solutions(), strict=True):
            reference = instance.objective(examples[index].solutions[0])
            gaps.append(gap(instance, instance.objective(solution), reference))
    return float(np.mean(losses)), float(np.mean(gaps))
