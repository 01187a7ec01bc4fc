"""How a sheet is set out, and the words for a change to that."""

from engine.sheet import look_operations as looks
from engine.sheet.address import format_box
from engine.sheet.axis import Lines
from engine.sheet.layout import Dimension, Layout, Sheet, lines_named
from engine.sheet.style import Patch
from engine.sheet.workbook import Workbook
from engine.views import shapes


def arrangement(book: Workbook, sheet: Sheet) -> shapes.Arrangement:
    arranged = book.arrangement(sheet.id)
    rows, columns = arranged.frozen(sheet)
    return shapes.Arrangement(
        hidden=arranged.hidden,
        font_size=arranged.carried.size,
        default_width=arranged.carried.width,
        widths=arranged.size_runs(sheet, "columns"),
        heights=arranged.size_runs(sheet, "rows"),
        hidden_columns=arranged.hidden_runs(sheet, "columns"),
        hidden_rows=arranged.hidden_runs(sheet, "rows"),
        frozen_rows=rows,
        frozen_columns=columns,
        merges=[format_box(box) for box in arranged.merged(book.layout)],
        backdrop=[
            shapes.Layer(
                range=format_box(box),
                format=patch.format,
                properties=patch.properties,
                style=patch.style,
            )
            for box, patch in arranged.backdrop.placed(book.layout)
        ],
    )


def described(layout: Layout, op: looks.LookOperation) -> shapes.Operation:
    """`layout` is the one that it leaves."""
    sheet = layout.including_deleted(op.sheet)
    restyles = isinstance(op, looks.StyleCells | looks.StyleArea)
    return shapes.Operation(
        type="format" if restyles else "arrange",
        summary=_words(layout, sheet, op),
        sheet=sheet.name,
    )


def _words(layout: Layout, sheet: Sheet, op: looks.LookOperation) -> str:
    match op:
        case looks.CarryOver():
            return f"Keep the file's font, notes and rules for {sheet.name}"
        case looks.StyleCells(_, cells):
            return f"Format {len(cells):,} cell{'s' * (len(cells) != 1)} in {sheet.name}"
        case looks.StyleArea():
            return f"Format {layout.address(op.area)}: {_patch(op.patch)}"
        case looks.SizeLines():
            lines = tuple(each for each, _ in op.sizes)
            return f"Resize {_lines(sheet, op.dimension, lines)}"
        case looks.HideLines():
            return f"{'Hide' if op.hidden else 'Unhide'} {_lines(sheet, op.dimension, op.lines)}"
        case looks.Freeze():
            return f"{'Freeze' if op.row or op.column else 'Unfreeze'} panes in {sheet.name}"
        case looks.MergeCells():
            many = f"{len(op.areas):,} ranges in {sheet.name}"
            which = layout.address(op.areas[0]) if len(op.areas) == 1 else many
            return f"{'Merge' if op.merged else 'Unmerge'} {which}"
        case looks.HideSheet():
            return f"{'Hide' if op.hidden else 'Unhide'} sheet {sheet.name}"
        case looks.MoveSheet():
            next_ = layout.sheets.get(op.before or 0)
            return f"Move sheet {sheet.name} {f'before {next_.name}' if next_ else 'to the end'}"


def _patch(patch: Patch) -> str:
    values = {key.replace("_", " "): getattr(patch.style, key, None) for key in patch.properties}
    parts = [f"number format {patch.format}"] if patch.format else []
    parts += [key if value is True else f"{key} {value}" for key, value in values.items() if value]
    cleared = [f"no {key}" for key, value in values.items() if not value]
    return ", ".join(parts + (cleared if len(cleared) < 5 else ["other formats cleared"]))


def _lines(sheet: Sheet, dimension: Dimension, lines: tuple[Lines, ...]) -> str:
    stretches = sheet.axis(dimension).stretches(lines) if len(lines) < 10 else []
    count = sum(map(len, stretches)) or sum(each.size for each in lines)
    if not stretches or stretches[-1].stop - stretches[0].start != count:
        return f"{count:,} {dimension} in {sheet.name}"
    which = lines_named(dimension, range(stretches[0].start, stretches[-1].stop))
    return f"{which} in {sheet.name}"
