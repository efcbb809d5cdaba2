"""The default method."""

from dataclasses import dataclass
from typing import Any

from nextpick.core.registry import toolkit_for
from nextpick.core.run import Run
from nextpick.core.toolkit import Toolkit
from nextpick.methods.bounding import is_affordable, with_bound
from nextpick.methods.exact import Exact
from nextpick.methods.method import Rehearsal

# Up to this size a proof often takes moments, and ends the wait for a time limit.
PROOF_SIZE = 200
PROOF_SHARE = 0.25
# With less time than this left, setting a proof up would use its share.
PROOF_SECONDS = 0.1


@dataclass(frozen=True)
class Auto:
    """The best measured pipeline for the problem: a cheap first solution, then compiled search."""

    @staticmethod
    def rehearsal() -> Rehearsal:
        return Rehearsal([Auto(), Exact()])  # It tries a proof only under a limit.

    def run(self, run: Run[Any]) -> None:
        toolkit, started = toolkit_for(run.instance.kind), run.budget.elapsed
        if toolkit.construct is not None:
            toolkit.construct(run)
        with with_bound(run, is_affordable(run, run.budget.elapsed - started)):
            _search(run, toolkit)


def _search(run: Run[Any], toolkit: Toolkit[Any]) -> None:
    limited = run.budget.time_limit is not None
    proof = toolkit.proof if run.instance.size <= PROOF_SIZE else None
    if proof is not None or not limited:
        toolkit.search(run, False)
    if proof is not None and limited and run.budget.left > PROOF_SECONDS and not run.over:
        with run.stage("proof"), run.within(PROOF_SHARE):
            proof.prove(run)
    if limited:
        toolkit.search(run, True)
