"""What undo and restore share: a draft of their edit, tried on a copy of the workbook."""

from engine.rules import commands as cmd
from engine.rules import edits
from engine.rules.blocks import BlockWrite
from engine.rules.internal import Revert
from engine.rules.reversal import Reversal
from engine.rules.turn import Turn, Verdict
from engine.sheet import operations as ops
from engine.sheet.cell_lists import only_cells
from engine.sheet.stamps import Stamp


class Draft:
    def __init__(self, turn: Turn) -> None:
        self.book = turn.state.book.fork()
        """As the operations so far leave it."""
        self.stamp = Stamp(turn.state.version + 1, turn.actor.participant, 0, False)
        self.operations: list[ops.Operation] = []
        self.blocks: dict[str, BlockWrite] = {}
        self._turn = turn

    def add(self, op: ops.Operation) -> None:
        self.operations.append(op)
        self.book.apply(op, self.stamp)

    def submit(self, command: cmd.WorkbookCommand, reversal: Reversal, propose: bool) -> Verdict:
        """Send it through the gates, like any other edit."""
        fields = {name: getattr(command, name) for name in cmd.WorkbookCommand.model_fields}
        fields["propose"] |= propose
        revert = Revert(
            **fields,
            operations=tuple(filter(None, map(self._lasting, self.operations))),
            blocks=tuple(self.blocks.values()),
            reversal=reversal,
        )
        return edits.change_workbook(self._turn, revert)

    def _lasting(self, op: ops.Operation) -> ops.Operation | None:
        """There is no need to write a cell that the edit goes on to delete."""
        layout = self.book.layout
        if not isinstance(op, ops.WriteCells) or layout is self._turn.state.book.layout:
            return op
        return only_cells(op, lambda where: bool(layout.position(where)))
