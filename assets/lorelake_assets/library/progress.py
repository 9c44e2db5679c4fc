"""How a run tells its user what it is doing."""


class Progress:
    """Says nothing. The command line and Dagster each override it."""

    def start(self, step: str, total: int) -> None:
        """A step has found this many sources to read."""

    def advance(self, step: str, source_id: str) -> None:
        """It has finished one."""

    def notice(self, message: str) -> None:
        """Something that the user should know, and that no table holds."""

    def confirm(self, question: str) -> bool | None:
        """The user's yes or no; None if nobody is there."""
        return None
