"""Muon (Jordan et al., 2024): momentum whose update is orthogonalised.

``torch.optim.Muon`` handles one matrix at a time, which costs these networks of many small
matrices a quarter of each step. This one stacks the matrices of equal shape.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ_STEPS = 5
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
# An update of this root mean square lets Muon share AdamW's rate.
UPDATE_SIZE = 0.2


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Sequence[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        [settings] = self.param_groups
        by_shape = defaultdict(list)
        for weight in settings["params"]:
            if weight.grad is not None:
                by_shape[weight.shape].append(weight)
        for shape, weights in by_shape.items():
            gradients = torch.stack([weight.grad for weight in weights])
            state = self.state[weights[0]]
            momentum = state.setdefault("momentum", torch.zeros_like(gradients))
            momentum.lerp_(gradients, 1 - MOMENTUM)
            updates = orthogonalise(gradients.lerp_(momentum, MOMENTUM)).float()
            for weight, update in zip(weights, updates, strict=True):
                weight.mul_(1 - settings["lr"] * settings["weight_decay"])
                weight.sub_(update, alpha=settings["lr"] * UPDATE_SIZE * max(shape) ** 0.5)


def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring the singular values of each of ``(count, rows, columns)`` matrices near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    linear, cubic, quintic = NEWTON_SCHULZ
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrices @ matrices.mT
        factor = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, factor, matrices, beta=linear)
    return matrices
