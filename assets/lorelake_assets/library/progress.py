"""How a run tells its user what it is doing."""

from collections.abc import Mapping


class Progress:
    """Reports nothing. The command line and Dagster each override it."""

    def start(self, step: str, activity: str | None, counts: Mapping[str, int]) -> None:
        """A step begins. `activity` is such as "Reading", None for a quick one, and `counts` such as {"book": 3}."""

    def advance(self, step: str, source_id: str, noun: str) -> None:
        """The step has finished one book or map."""

    def notice(self, message: str) -> None:
        """Say something that the user should know, and that no table holds."""

    def fail_at_end(self, error: Exception) -> None:
        """Make the run fail, though its other steps can go on. With nobody to report that later, it fails now."""
        raise error

    def confirm(self, question: str) -> bool | None:
        """Ask the user for a yes or no; None if nobody is there."""
        return None
