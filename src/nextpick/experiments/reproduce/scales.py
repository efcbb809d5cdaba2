"""How large an experiment is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StudyScale:
    """The alignment study."""

    instances: int
    size: int
    layers: int
    width: int
    partials: int
    epochs: int
    decoded: int
    """How many training instances are decoded each epoch."""
    tested: int
    seeds: int = 1
    """How many runs each network gets on MIS and MVC."""


@dataclass(frozen=True)
class Reduction:
    """How a model of the comparison is cut down from the paper's."""

    layers: int
    width: int
    batch_size: int
    rate: float
    minutes: float
    epochs: int = 8


@dataclass(frozen=True)
class Scale:
    name: str
    study: StudyScale
    size: int
    instances: int
    validation: int
    table3_instances: int
    efficient_tsp_instances: int
    difusco_instances: int
    tests: dict[int, int]
    """How many test instances of each size."""
    diffusion_steps: int
    diffusion_commit: float
    """The AR diffusion model's share of decisions per reverse chain."""
    ladder_minutes: float
    reductions: dict[str, Reduction] | None
    """By the model's name."""
    compile: bool


PAPER = Scale(
    name="paper",
    study=StudyScale(
        5000, 100, layers=4, width=128, partials=50, epochs=20, decoded=5000, tested=1000, seeds=3
    ),
    size=50,
    instances=10_000,
    validation=1000,
    table3_instances=200_000,
    efficient_tsp_instances=1_000_000,
    difusco_instances=1_502_000,
    tests={50: 1000, 100: 1000, 200: 200, 500: 50},
    diffusion_steps=50,
    diffusion_commit=0.0,
    ladder_minutes=10,
    reductions=None,
    compile=False,
)
REDUCED = Scale(
    name="reduced",
    study=StudyScale(1000, 50, layers=4, width=64, partials=10, epochs=15, decoded=48, tested=128),
    size=50,
    instances=10_000,
    validation=256,
    table3_instances=10_000,
    efficient_tsp_instances=10_000,
    difusco_instances=10_000,
    tests={50: 512, 100: 64, 200: 16, 500: 4},
    diffusion_steps=4,
    diffusion_commit=0.1,
    ladder_minutes=10,
    reductions={
        "AR": Reduction(layers=14, width=48, batch_size=16, rate=0.006, minutes=120),
        "NAR": Reduction(layers=14, width=48, batch_size=16, rate=0.006, minutes=120),
        "EfficientTSP": Reduction(layers=12, width=32, batch_size=8, rate=0.006, minutes=60),
        "DIFUSCO": Reduction(layers=12, width=32, batch_size=8, rate=0.006, minutes=60),
        "AR diffusion": Reduction(layers=12, width=32, batch_size=16, rate=0.006, minutes=60),
    },
    compile=True,
)
TOY = Scale(
    name="toy",
    study=StudyScale(4, 24, layers=1, width=8, partials=2, epochs=3, decoded=2, tested=2, seeds=2),
    size=12,
    instances=4,
    validation=2,
    table3_instances=6,
    efficient_tsp_instances=6,
    difusco_instances=4,
    tests={12: 2, 24: 2},
    diffusion_steps=2,
    diffusion_commit=0.5,
    ladder_minutes=1e-3,
    reductions=dict.fromkeys(
        REDUCED.reductions or (), Reduction(1, 8, batch_size=4, rate=1e-3, minutes=1e-3, epochs=3)
    ),
    compile=False,
)
SCALES = {scale.name: scale for scale in (REDUCED, PAPER, TOY)}
