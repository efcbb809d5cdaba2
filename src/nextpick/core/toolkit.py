"""Everything that a problem gives the rest of the package."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Generic

import numpy as np

from nextpick.core.budget import Budget
from nextpick.core.errors import InputError
from nextpick.core.form import Instance, StandardForm, as_it_is
from nextpick.core.formats import Formats, Options, Plots
from nextpick.core.learning.encoding import Encoding
from nextpick.core.learning.lns import LNS
from nextpick.core.learning.partial import Partial
from nextpick.core.problem import Solution
from nextpick.core.run import Run

Generator = Callable[[int, np.random.Generator], Instance]
"""Makes a random instance of a given size."""


@dataclass(frozen=True)
class Proof(Generic[Instance]):
    """What ``Exact`` needs of a problem."""

    prove: Callable[[Run[Instance]], None]
    """Go on from the run's best solution to an optimum, and give the run each bound on the way."""
    size_limit: int
    """The largest size that ``prove`` takes."""
    size: Callable[[Run[Instance]], int] = attrgetter("instance.size")
    """The size that is left to prove after any reductions."""


@dataclass(frozen=True)
class Bound(Generic[Instance]):
    """A bound on the optimum that does not need a proof."""

    prepare: Callable[[Run[Instance]], Callable[[bool, Budget], None]]
    """For a run that has a solution, return the work. That is told whether the closest bound is
    wanted, and calls ``run.tighten``. It may run beside the search, so it changes nothing else."""
    is_cheap: Callable[[Instance], bool] = lambda instance: True
    """Whether it takes about a tenth or less of a search that has no limit."""


@dataclass(frozen=True)
class Learning(Generic[Instance]):
    """What training and the learned methods need of a problem."""

    begin: Callable[[Sequence[Instance], str, np.random.Generator], Partial]
    """Empty partial solutions of some instances, under a rule."""
    encodings: Mapping[str, Encoding[Any]]
    """The ways to show those to a network. The first is the default."""
    rules: Sequence[str] = ("open",)
    """The rules for which choice may come next. The first is the default."""
    default_model: str | None = None
    """A shipped model's name, or a path."""
    lns: Callable[[Instance, Solution], LNS] | None = None
    """For ``Rebuild``: a solution, ready to have regions of it destroyed and repaired."""
    obstacle: Callable[[Instance], str | None] = lambda instance: None
    """What about an instance the networks cannot see, if anything."""
    work: Callable[[Instance], float] = attrgetter("size")
    """What a network's pass over an instance costs, with one item as the unit."""
    rule_models: Mapping[str, str] = field(default_factory=dict)
    """The default for each rule that ``default_model`` cannot follow."""
    also_decodes: Sequence[str] = ()
    """Other problems whose instances ``begin`` takes, so that this one's models serve them too."""

    def model_for(self, rule: str | None) -> str:
        """The model to decode with where none is named."""
        name = self.rule_models.get(rule or self.rules[0], self.default_model)
        if name is None:
            raise InputError("this problem has no default model; name one")
        return name

    def lns_from(self, instance: Instance, solution: Solution) -> LNS:
        if self.lns is None:
            raise InputError(f"{instance.kind} has no regions to rebuild")
        return self.lns(instance, solution)


@dataclass(frozen=True)
class Toolkit(Generic[Instance]):
    """A problem's parts. Only ``problem`` and ``search`` are needed."""

    problem: type[Instance]
    search: Callable[[Run[Instance], bool], None]
    """Offer the run better solutions, and a first one if it has none. Told to persist, it goes on
    until the budget expires. Otherwise it stops by a work count."""
    construct: Callable[[Run[Instance]], None] | None = None
    """Offer a first solution, with neither a network nor search."""
    standard_form: Callable[[Instance], StandardForm[Instance]] = as_it_is
    generators: Mapping[str, Generator[Instance]] = field(default_factory=dict)
    """By distribution. The first is the default."""
    states: Mapping[str, Callable[[Generator[Instance], int, np.random.Generator], Instance]] = (
        field(default_factory=dict)
    )
    """Further ways for ``generate`` to get an instance of a given size from a generator."""
    proof: Proof[Instance] | None = None
    learning: Learning[Instance] | None = None
    formats: Formats[Instance] = field(default_factory=Formats)
    plots: Plots[Instance] = field(default_factory=Plots)
    options: Options[Instance] = field(default_factory=Options)
    samples: Callable[[np.random.Generator], Sequence[Instance]] | None = None
    """Small instances that, between them, lead ``construct``, ``search`` and the proof through
    all of their kernels. A method's first use compiles by solving them."""
    large_sample: Callable[[np.random.Generator], Instance] | None = None
    """One for the shortcuts that are taken only when a large instance is out of time."""
    bound: Bound[Instance] | None = None

    def start(self, run: Run[Instance]) -> None:
        """Give the run a first solution, by the search if there is no construction."""
        if self.construct is None:
            self.search(run, False)
        else:
            self.construct(run)

    def has_cheap_bound(self, instance: Instance) -> bool:
        return self.bound is not None and self.bound.is_cheap(instance)

    @property
    def learned(self) -> Learning[Instance]:
        """``learning``, for what cannot do without it."""
        if self.learning is None:
            raise InputError(f"{self.problem.kind} has no learned part; use auto")
        return self.learning
