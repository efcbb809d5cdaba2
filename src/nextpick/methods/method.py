"""What a method is."""

from typing import Any, Protocol

from nextpick.core.run import Run


class Method(Protocol):
    def run(self, run: Run[Any]) -> None:
        """Offer the run at least one solution, even if its budget has expired."""
