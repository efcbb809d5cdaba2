"""Proving a solution optimal."""

from dataclasses import dataclass
from typing import Any

from nextpick.core.errors import InputError
from nextpick.core.registry import toolkit_for
from nextpick.core.run import Run
from nextpick.core.settings import require
from nextpick.core.toolkit import Proof
from nextpick.methods.bounding import with_bound
from nextpick.methods.method import Rehearsal

# Under a limit, a first try at a proof gets this share of the time, and more search the next.
FIRST_PROOF_SHARE, SEARCH_SHARE = 0.05, 0.15


@dataclass(frozen=True)
class Exact:
    """A proved optimum or, at the time limit, the best solution found and a bound.

    An instance that is too large for a proof, even once reduced, needs a time limit, and gets
    search and a bound.
    """

    @staticmethod
    def rehearsal() -> Rehearsal:
        return Rehearsal([Exact()])

    def run(self, run: Run[Any]) -> None:
        toolkit, budget = toolkit_for(run.instance.kind), run.budget
        proof = toolkit.proof
        if proof is None:
            raise InputError(f"{run.instance.kind} has no proof; use auto")
        limited = budget.time_limit is not None
        size = proof.size(run)
        provable = size <= proof.size_limit
        past = f"the size {size:,} is past exact's limit of {proof.size_limit:,}; use auto"
        require(provable or limited or budget.interrupted, past)
        if run.best is None:
            toolkit.start(run)
        if not provable:
            with with_bound(run, True, closest=True):
                toolkit.search(run, True)
            return
        # Under a limit, the proof may end before it has a bound of its own.
        with run.within(0.5), with_bound(run, limited and toolkit.has_cheap_bound(run.instance)):
            toolkit.search(run, False)
        if limited:
            with run.within(FIRST_PROOF_SHARE):
                _prove(run, proof)
            with run.within(SEARCH_SHARE):
                toolkit.search(run, True)
        _prove(run, proof)
        if limited:  # The proof has given up, if it is not over.
            toolkit.search(run, True)


def _prove(run: Run[Any], proof: Proof[Any]) -> None:
    if not run.over:
        with run.stage("proof", repeats=True):
            proof.prove(run)
