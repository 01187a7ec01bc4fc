"""What the log keeps so that an edit can be taken back, and of the edits that do so."""

from typing import Literal, NamedTuple

from engine.rules.blocks import BlockWrite
from engine.sheet.operations import Operation


class Inverse(NamedTuple):
    of: int
    """The index, in its plan, of the operation that this takes back."""
    operation: Operation


class Replaced(NamedTuple):
    """What an edit replaced. Cells that had never been written are left out."""

    inverses: tuple[Inverse, ...] = ()
    blocks: tuple[BlockWrite, ...] = ()


class Reversal(NamedTuple):
    """Marks a plan that goes back to something earlier."""

    how: Literal["undo", "restore"]
    versions: tuple[int, ...]
    """The edits that it undoes, or the one version that it restores."""
    run: str | None = None
    whole: bool = False
    """It restores the workbook, and not a range."""
    first: int = 0
    """Of an undo of an undo: the edit that their line began with."""
    redoes: bool = False
    """It brings that edit back."""

    @property
    def subject(self) -> int:
        """The version that it comes down to."""
        return self.first or self.versions[0]
