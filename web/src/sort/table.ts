/** Which cells a sort or a filter is meant for. */

import { FILLED_CELLS_MAX } from "../protocol";
import { columnName, size, width, type Area, type Box } from "../sheet/address";
import { display } from "../sheet/display";
import { isShowing, type Seen, type View } from "../sync/view";

export type Table = Readonly<{
  area: Area;
  rows: Seen[][];
  /** There are filled cells beside it, which were not selected. */
  isNarrowed: boolean;
}>;

const TOTALS = /\b(SUM|SUBTOTAL|AVERAGE)\((\d+,)?\$?([A-Z]+)\$?\d+:\$?\3\$?\d+/i;

/** The selection, or for a selection in one column, the block of filled cells around it. */
export async function tableAt(view: View, selected: Area): Promise<Table> {
  const filled = view.filled(selected.sheet);
  const bottom = Math.min(selected.bottom, filled.bottom);
  const chosen = { ...selected, bottom, right: Math.min(selected.right, filled.right) };
  if (size(filled) > FILLED_CELLS_MAX) {
    throw new Error("This sheet spreads over too many cells to sort or filter here.");
  }
  const cells = await view.read(filled);
  const within = ({ top, bottom, left, right }: Box) =>
    cells.slice(top - 1, bottom).map((row) => row.slice(left - 1, right));
  const block = { ...chosen, ...blockAround(cells, chosen) };
  const isGuessed = width(selected) === 1;
  const area = isGuessed ? trimmed(block, within(block)) : chosen;
  if (area.bottom <= area.top || area.right < area.left) {
    throw new Error("First select a cell in a table of two rows or more.");
  }
  return { area, rows: within(area), isNarrowed: width(area) < width(block) };
}

function blockAround(cells: readonly Seen[][], start: Box): Box {
  let { top, left, bottom, right } = start;
  const inRow = (row: number) =>
    cells[row - 1]?.slice(Math.max(left - 2, 0), right + 1).some(isShowing);
  const inColumn = (column: number) =>
    cells.slice(Math.max(top - 2, 0), bottom + 1).some((row) => isShowing(row[column - 1]));
  for (;;) {
    while (inRow(top - 1)) top -= 1;
    while (inRow(bottom + 1)) bottom += 1;
    if (inColumn(left - 1)) left -= 1;
    else if (inColumn(right + 1)) right += 1;
    else return { top, left, bottom, right };
  }
}

/** Without the titles above the header, and the totals below. */
function trimmed(area: Area, rows: readonly Seen[][]): Area {
  const least = width(area) > 2 ? 2 : 1;
  const titles = rows.findIndex((row) => row.filter(isShowing).length >= least);
  const sums = (row?: Seen[]) => row?.some(({ formula }) => TOTALS.test(formula ?? ""));
  const totals = sums(rows.at(-1)) && !sums(rows.at(-2)) ? 1 : 0;
  return { ...area, top: area.top + Math.max(titles, 0), bottom: area.bottom - totals };
}

/** A first row of words, or one that is set off in bold. */
export function hasHeader({ rows: [first = [], second = []] }: Table): boolean {
  const isBold = (row: Seen[]) => row.some(({ style }) => style?.bold);
  const isLabel = ({ value }: Seen) =>
    typeof value !== "number" || (Number.isInteger(value) && value > 1990 && value < 2100);
  return first.every(isLabel) || (isBold(first) && !isBold(second));
}

export function labelOf(column: number, header: Seen | undefined): string {
  const words = header && display(header.value, header.format);
  return words ? `${words} (${columnName(column)})` : `Column ${columnName(column)}`;
}
