"""What the network is given, and the loss on what it answers."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from nextpick.core.arrays import Bools
from nextpick.models import diffusion
from nextpick.models.inputs import Inputs, inputs_of, noisy_inputs_of
from nextpick.models.spec import ModelSpec
from nextpick.training.sampler import Batch

JITTER = 0.05


def pose(batch: Batch, spec: ModelSpec, rng: np.random.Generator) -> Inputs:
    """The graph and, for a denoiser, the targets corrupted to a random time."""
    graph = batch.graph
    if not spec.diffusion_steps:
        return inputs_of(graph)
    times = rng.integers(1, diffusion.LAST_TIME + 1, len(batch.examples))
    bits = diffusion.corrupt(batch.targets, times[graph.owners], rng)
    return noisy_inputs_of(graph, (2.0 * bits - 1) * (1 + JITTER * rng.random(len(bits))), times)


def cross_entropy(logits: Tensor, targets: Bools, balance_classes: bool) -> Tensor:
    """The mean over variables. Balancing weights a class by total / (2 · its count)."""
    wanted = torch.from_numpy(targets).to(logits)
    weights = None
    if balance_classes:
        share = wanted.mean()
        weights = 0.5 / torch.where(wanted > 0, share, 1 - share)
    return binary_cross_entropy_with_logits(logits, wanted, weights)
