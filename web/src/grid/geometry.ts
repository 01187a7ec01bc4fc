import { COLUMNS_MAX, ROWS_MAX, WATCHED_RANGES_MAX, type Arrangement } from "../protocol";
import { parseBox, size, type Box, type Place } from "../sheet/address";
import { Ruler, type Run } from "./ruler";

export const ROW_PX = 24;
export const HEADER_PX = 24;
const COLUMN_PX = 104;
/** Excel's usual row is 15 points high. */
const POINT_PX = ROW_PX / 15;
const FROZEN_MAX_SHARE = { height: 0.5, width: 0.4 };
/** Lines in view that lie further apart than this are loaded apart. */
const GAP_MAX = { rows: 200, columns: 40 };

/** The cells that scroll and are in view, and by how many pixels the first is out of it. */
export type Viewport = Box & Readonly<{ dx: number; dy: number }>;
/** The same by the indexes of shown lines, which stay as they are when one is hidden. */
export type Region = Readonly<Record<"x" | "y" | "width" | "height" | "dx" | "dy", number>>;
export type Rect = Readonly<{ left: number; top: number; width: number; height: number }>;

/** Until the grid has measured itself. */
export const FIRST_VIEW: Region = { x: 0, y: 0, width: 15, height: 40, dx: 0, dy: 0 };

/** A workbook gives widths in characters and heights in points. */
export const UNITS = {
  columns: {
    toPx: (characters: number) => Math.round(characters * 7.5 + 10),
    fromPx: (px: number) => Math.max(Math.round((px - 10) / 0.075) / 100, 0.5),
  },
  rows: {
    toPx: (points: number) => Math.max(Math.round(points * POINT_PX), 2),
    fromPx: (px: number) => Math.min(Math.round((px / POINT_PX) * 4) / 4, 409),
  },
};

/** What this page lays over the sizes that everyone shares. */
type OwnSizes = Readonly<{
  /** The heights that rows' text needs, for those that have no height of their own. */
  fitted: readonly Run[];
  /** Each list wins over the shared sizes, and over the lists before it. */
  rows: readonly (readonly Run[])[];
  columns: readonly (readonly Run[])[];
}>;

/** Where a sheet's cells are on the screen. */
export class Geometry {
  readonly rows: Ruler;
  readonly columns: Ruler;
  /** The last row and column that stay in view, or 0. */
  readonly frozen: Readonly<{ row: number; column: number }>;
  private readonly merges: readonly Box[];
  private readonly mergesByRow = new Map<number, Box[]>();

  constructor(shared: Arrangement, own: OwnSizes, screen: { width: number; height: number }) {
    const inPx = (runs: readonly Run[], toPx: (size: number) => number) =>
      runs.map<Run>(([first, last, each]) => [first, last, toPx(each)]);
    const gone = (runs: Arrangement["hidden_rows"]) => runs.map<Run>((run) => [...run, 0]);
    const heights = [own.fitted, inPx(shared.heights, UNITS.rows.toPx), ...own.rows];
    const widths = [inPx(shared.widths, UNITS.columns.toPx), ...own.columns];
    const usual = shared.default_width ? UNITS.columns.toPx(shared.default_width) : COLUMN_PX;
    this.rows = new Ruler(ROW_PX, ROWS_MAX, [...heights, gone(shared.hidden_rows)]);
    this.columns = new Ruler(usual, COLUMNS_MAX, [...widths, gone(shared.hidden_columns)]);
    // Panes that would leave little to scroll in are not frozen on this screen.
    const fitting = (ruler: Ruler, last: number, roomPx: number) =>
      ruler.length(1, last) <= roomPx ? last : 0;
    this.frozen = {
      row: fitting(this.rows, shared.frozen_rows, screen.height * FROZEN_MAX_SHARE.height),
      column: fitting(this.columns, shared.frozen_columns, screen.width * FROZEN_MAX_SHARE.width),
    };
    this.merges = shared.merges.flatMap((range) => parseBox(range) ?? []);
  }

  get frozenPx() {
    const { rows, columns, frozen } = this;
    return { top: rows.length(1, frozen.row), left: columns.length(1, frozen.column) };
  }

  viewport({ x, y, width, height, dx, dy }: Region): Viewport {
    const { rows, columns, frozen } = this;
    const ends = (ruler: Ruler, first: number, last: number) =>
      [first, Math.max(first, last)].map((index) => Math.min(ruler.position(index), ruler.most));
    const [top = 1, bottom = 1] = ends(rows, y, y + height - 1);
    const scrolling = Math.max(x, columns.index(frozen.column + 1));
    const [left = 1, right = 1] = ends(columns, scrolling, x + width - 1);
    return { top, left, bottom, right, dx, dy };
  }

  /** What must be loaded to draw the view: its panes, without the long stretches hidden in them. */
  panes(view: Box): Box[] {
    const { rows, columns, frozen } = this;
    const down = [...rows.shown(1, frozen.row), ...rows.shown(view.top, view.bottom)];
    const across = [...columns.shown(1, frozen.column), ...columns.shown(view.left, view.right)];
    const sides = clusters(across, GAP_MAX.columns, 3);
    return clusters(down, GAP_MAX.rows, (WATCHED_RANGES_MAX - 1) / sides.length).flatMap(
      ([top, bottom]) => sides.map(([left, right]) => ({ top, left, bottom, right })),
    );
  }

  mergeAt({ row, column }: Place): Box | undefined {
    let inRow = this.mergesByRow.get(row);
    inRow ??= this.merges.filter(({ top, bottom }) => top <= row && row <= bottom);
    this.mergesByRow.set(row, inRow);
    return inRow.find(({ left, right }) => left <= column && column <= right);
  }

  /** The cell that stands for a place: itself, or the first of its merge. */
  anchor(place: Place): Place {
    const merge = this.mergeAt(place);
    return merge ? { ...place, row: merge.top, column: merge.left } : place;
  }

  /** One cell stands for all of its merge. */
  whole<T extends Box>(box: T): T {
    const merge = size(box) === 1 && this.mergeAt({ sheet: "", row: box.top, column: box.left });
    return { ...box, ...(merge || {}) };
  }

  /** Where an arrow key leads: past what is hidden, and out of a merge. */
  step(from: Place, down: number, across: number): Place {
    const merge = this.mergeAt(from);
    const row = this.rows.step((down > 0 ? merge?.bottom : down && merge?.top) || from.row, down);
    const start = (across > 0 ? merge?.right : across && merge?.left) || from.column;
    return { ...from, row, column: this.columns.step(start, across) };
  }

  /** Where a box is, measured from the corner of the cells. Undefined if it is out of view. */
  rectOf(of: Box, view: Viewport): Rect | undefined {
    const [box, { rows, columns, frozen }] = [this.whole(of), this];
    const down = onScreen(
      rows,
      frozen.row,
      [box.top, box.bottom],
      this.scrolledY(view),
      view.bottom,
    );
    const across = onScreen(
      columns,
      frozen.column,
      [box.left, box.right],
      this.scrolledX(view),
      view.right,
    );
    return down && across && { left: across[0], top: down[0], width: across[1], height: down[1] };
  }

  /** The cell at a point, which is measured like a `Rect`. */
  cellAt(x: number, y: number, view: Viewport) {
    const { rows, columns, frozenPx } = this;
    return {
      row: rows.positionAt(y < frozenPx.top ? y : y + this.scrolledY(view)),
      column: columns.positionAt(x < frozenPx.left ? x : x + this.scrolledX(view)),
    };
  }

  scrolledX(view: Viewport): number {
    return this.columns.offset(view.left) - view.dx - this.frozenPx.left;
  }

  /** The frozen rows lie over those that scroll, whereas the frozen columns stand beside them. */
  private scrolledY(view: Viewport): number {
    return this.rows.offset(view.top) - view.dy;
  }
}

/** The first and last of each group of lines that lie close together, in at most so many groups. */
function clusters(lines: readonly number[], gapMax: number, most: number): [number, number][] {
  const found: [number, number][] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = found.at(-1);
    if (last && (line - last[1] <= gapMax || found.length + 1 > most)) last[1] = line;
    else found.push([line, line]);
  }
  return found;
}

/** The start and length of as much of some lines as is in view. */
function onScreen(
  ruler: Ruler,
  frozen: number,
  [first, last]: readonly [number, number],
  scrolledPx: number,
  lastInView: number,
): readonly [number, number] | undefined {
  const frozenPx = ruler.length(1, frozen);
  const edge = (at: number) =>
    at <= frozen ? ruler.offset(at) : Math.max(ruler.offset(at) - scrolledPx, frozenPx || -ROW_PX);
  const [start, end] = [edge(first), edge(Math.min(last, ruler.step(lastInView, 1)) + 1)];
  return end > Math.max(start, 0) ? [start, end - start] : undefined;
}

/** The sheet grows in steps, ahead of what is filled, selected or in view. */
export function extent(rows: number, columns: number) {
  const down = Math.min((Math.floor(rows / 500) + 2) * 500, ROWS_MAX);
  return {
    rows: down,
    columns: Math.min((Math.floor(columns / 13) + 2) * 13, COLUMNS_MAX),
    gutterPx: 16 + 7 * String(down).length,
  };
}
