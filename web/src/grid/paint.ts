/** Draws cells and headers on the grid's canvas. */

import { measureTextCached, type Rectangle } from "@glideapps/glide-data-grid";
import { formatColor } from "numfmt";

import type { CellStyle } from "../protocol";
import type { Place } from "../sheet/address";
import { displayOnce, isError, shortened } from "../sheet/display";
import type { Seen } from "../sync/view";
import { inkOn, legible } from "./colours";
import type { Geometry } from "./geometry";
import { fontOf, indentPx, linePx, PAD_PX, wrapped, type Type } from "./text";
import type { Palette } from "./theme";

const OVERFLOW_MAX_COLUMNS = 12;
const DRAWN_MAX_CHARS = 400;

type Context = CanvasRenderingContext2D;

export interface Canvas {
  palette: Palette;
  geometry: Geometry;
  type: Type;
  /** The room's, in which numbers and dates are shown. */
  locale: string;
  cellAt(place: Place): Seen | undefined;
}

export function textIn(cell: Seen): string {
  if (cell.calculating && cell.value === null) return "…";
  return displayOnce(cell);
}

const isEmpty = (cell: Seen | undefined) => cell?.value === null && !cell.formula;
/** Whether its content is painted in its own cell alone, and keeps its neighbours' out. */
export const isSelfContained = (cell: Seen | undefined) =>
  !!cell &&
  !isEmpty(cell) &&
  typeof cell.value !== "string" &&
  cell.style?.align !== "center_across";
const oneLine = (text: string) => text.slice(0, DRAWN_MAX_CHARS).replace(/\s*\n\s*/g, " ↵ ");

/** White is a workbook's paper, so it becomes the page's own token, however that is spelt. */
const fillOf = (style: CellStyle | null | undefined, { surface }: Palette) =>
  style?.fill === "#ffffff" ? surface : style?.fill;

/** A workbook's colour, or the usual ink, as it shows on a fill or on the page. */
function inkOf(own: string | null | undefined, fill: string | null | undefined, palette: Palette) {
  if (fill && fill !== palette.surface) return own ?? inkOn(fill);
  return own && palette.isDark ? legible(own, palette.surface) : (own ?? palette.ink);
}

function colourOf(cell: Seen, palette: Palette): string {
  const { format, value, style } = cell;
  const fill = fillOf(style, palette);
  const ours = (colour: string) => (fill ? legible(colour, fill) : colour);
  if (cell.unsaved || cell.calculating) return ours(palette.muted);
  const isRed = format && /\[red\]/i.test(format) && formatColor(format, value, { throws: false });
  return isError(value) || isRed === "red"
    ? ours(palette.danger)
    : inkOf(style?.color, fill, palette);
}

function alignOf({ style, value }: Seen): "left" | "center" | "right" {
  if (style?.align === "center_across") return "center";
  if (style?.align) return style.align === "justify" ? "left" : style.align;
  if (typeof value === "string") return "left";
  return typeof value === "boolean" || isError(value) ? "center" : "right";
}

/** A cell's text and the box that it is set in, which may reach beyond the cell being drawn. */
type Setting = Readonly<{ cell: Seen; box: Rectangle }>;

/** The nearest filled cell to one side, if its text may run on over the empty ones up to here. */
function runningOn(at: Place, rect: Rectangle, side: -1 | 1, on: Canvas): Setting | undefined {
  const { columns } = on.geometry;
  let { column } = at;
  for (let steps = 0; steps < OVERFLOW_MAX_COLUMNS; steps++) {
    const next = columns.step(column, side);
    if (next === column) return undefined;
    const place = { ...at, column: (column = next) };
    if (on.geometry.mergeAt(place)) return undefined;
    const cell = on.cellAt(place);
    if (isEmpty(cell)) continue;
    const runs = typeof cell?.value === "string" && !cell.style?.wrap;
    if (!(runs || cell?.style?.align === "center_across") || !cell) return undefined;
    const x = rect.x + columns.offset(column) - columns.offset(at.column);
    return { cell, box: { ...rect, x, width: widthFor(cell, place, on) } };
  }
  return undefined;
}

/** Text that is centred across a selection takes in the empty cells that are marked with it. */
function widthFor(cell: Seen, at: Place, on: Canvas): number {
  let last = at.column;
  const joins = (next: Seen | undefined) => isEmpty(next) && next?.style?.align === "center_across";
  while (cell.style?.align === "center_across" && last - at.column < OVERFLOW_MAX_COLUMNS) {
    if (!joins(on.cellAt({ ...at, column: last + 1 }))) break;
    last += 1;
  }
  return on.geometry.columns.length(at.column, last);
}

export function paintCell(ctx: Context, rect: Rectangle, at: Place, on: Canvas) {
  const { geometry, palette } = on;
  const { rows, columns } = geometry;
  const merge = geometry.mergeAt(at);
  const cell = on.cellAt(geometry.anchor(at));
  const box = merge && {
    x: rect.x + columns.offset(merge.left) - columns.offset(at.column),
    y: rect.y + rows.offset(merge.top) - rows.offset(at.row),
    width: columns.length(merge.left, merge.right),
    height: rows.length(merge.top, merge.bottom),
  };
  const fill = fillOf(cell?.style, palette);
  if (fill) {
    ctx.fillStyle = fill;
    ctx.fillRect(rect.x, rect.y, rect.width, rect.height);
  }
  const right = rect.x + rect.width;
  let settings = cell ? [{ cell, box: box ?? { ...rect, width: widthFor(cell, at, on) } }] : [];
  if (!merge && isEmpty(cell)) {
    settings = ([-1, 1] as const).flatMap((side) => runningOn(at, rect, side, on) ?? []);
  }
  const crosses = settings
    .map((each) => paintText(ctx, rect, each, on))
    .some((r) => r[0] < right && right < r[1]);
  // The grid's own lines are off, so that text can run across them and merges have none inside.
  const next = { ...at, column: columns.step(at.column, 1) };
  const below = { ...at, row: rows.step(at.row, 1) };
  const [endsRight, endsBelow] = [
    next.column > (merge?.right ?? 0),
    below.row > (merge?.bottom ?? 0),
  ];
  const isCrossed = crosses && isEmpty(on.cellAt(next));
  ctx.fillStyle = fill ? "transparent" : palette.gridline;
  if (endsRight && !isCrossed) ctx.fillRect(right - 1, rect.y, 1, rect.height);
  if (endsBelow) ctx.fillRect(rect.x, rect.y + rect.height - 1, rect.width, 1);
  // Two cells share an edge, which the upper or left one draws.
  const own = on.cellAt(at)?.style;
  const edge = (side: Side, line?: string | null) =>
    line && paintBorder(ctx, rect, side, line, fill, palette);
  if (endsRight)
    edge(
      "right",
      own?.border_right ?? cell?.style?.border_right ?? on.cellAt(next)?.style?.border_left,
    );
  if (endsBelow)
    edge(
      "bottom",
      own?.border_bottom ?? cell?.style?.border_bottom ?? on.cellAt(below)?.style?.border_top,
    );
  if (columns.index(at.column) === 0) edge("left", own?.border_left);
  if (rows.index(at.row) === 0) edge("top", own?.border_top);
  const flag = cell?.flags.includes("file_value_outdated") ? palette.danger : palette.warning;
  if (cell?.flags.length) paintCorner(ctx, box ?? rect, "left", flag);
  if (cell?.note) paintCorner(ctx, box ?? rect, "right", palette.danger);
}

/** Paints as much of it as is in `rect`. Returns how far left and right all of it reaches. */
function paintText(
  ctx: Context,
  rect: Rectangle,
  { cell, box }: Setting,
  on: Canvas,
): readonly [number, number] {
  if (isEmpty(cell)) return [0, 0];
  const { style, value } = cell;
  const [align, inset] = [alignOf(cell), PAD_PX + indentPx(style)];
  const font = fontOf(style, on.type);
  const widthOf = (text: string) => measureTextCached(text, ctx, font).width;
  ctx.font = font;
  ctx.textBaseline = "middle";
  ctx.textAlign = "left";
  ctx.fillStyle = colourOf(cell, on.palette);
  let lines = [oneLine(fitted(cell, (text) => widthOf(text) <= box.width - inset))];
  if (style?.wrap && typeof value === "string")
    lines = wrapped(ctx, value, box.width - inset - PAD_PX);
  const each = linePx(style, on.type);
  const spare = box.height - each * lines.length;
  const margin = Math.min(spare / 2, 4);
  const above = { top: margin, middle: spare / 2, bottom: spare - margin }[
    style?.valign ?? "bottom"
  ];
  let reach: readonly [number, number] = [0, 0];
  lines.forEach((line, i) => {
    const width = widthOf(line);
    const free = box.width - width;
    const x = box.x + { left: inset, center: free / 2, right: free - inset }[align];
    const y = box.y + (lines.length > 1 ? Math.max(above, 0) : above) + each * (i + 0.5) + 0.5;
    // A clip costs more than the text does, and most text needs none.
    const isCut = !encloses(rect, { x, y: y - each / 2, width, height: each });
    if (isCut) clipTo(ctx, rect);
    ctx.fillText(line, x, y);
    if (style?.underline) ctx.fillRect(x, Math.round(y + each * 0.35), width, 1);
    if (style?.strike) ctx.fillRect(x, Math.round(y - 1), width, 1);
    if (isCut) ctx.restore();
    reach = [x, x + width];
  });
  return reach;
}

function encloses(outer: Rectangle, { x, y, width, height }: Rectangle): boolean {
  const isAcross = outer.x <= x && x + width <= outer.x + outer.width;
  return isAcross && outer.y <= y && y + height <= outer.y + outer.height;
}

function clipTo(ctx: Context, { x, y, width, height }: Rectangle) {
  ctx.save();
  ctx.beginPath();
  ctx.rect(x, y, width, height);
  ctx.clip();
}

/** A number that is cut off reads as another number, so it is rounded or replaced by `###`. */
function fitted(cell: Seen, fits: (text: string) => boolean): string {
  const text = textIn(cell);
  if (typeof cell.value !== "number" || fits(text)) return text;
  return shortened(cell.value, cell.format).find(fits) ?? "###";
}

type Side = "top" | "right" | "bottom" | "left";

/** For each kind of line: its strokes, by their distance from the edge, and its dashes. */
const LINES: Readonly<Record<string, readonly [number[], number[]]>> = {
  hair: [[0], [1, 1]],
  dotted: [[0], [2, 2]],
  dashed: [[0], [4, 2]],
  medium: [[0, 1], []],
  thick: [[0, 1, 2], []],
  double: [[0, 2], []],
};

function paintBorder(
  ctx: Context,
  rect: Rectangle,
  side: Side,
  line: string,
  fill: string | null | undefined,
  palette: Palette,
) {
  const [kind = "", colour] = line.split(" ");
  const [strokes, dashes] = LINES[kind] ?? [[0], []];
  const { x, y, width, height } = rect;
  ctx.strokeStyle = inkOf(colour ?? (palette.isDark ? palette.muted : "#000000"), fill, palette);
  ctx.lineWidth = 1;
  ctx.setLineDash(dashes);
  ctx.beginPath();
  for (const inset of strokes.map((px) => px + 0.5)) {
    const at = {
      top: y + inset,
      bottom: y + height - inset,
      left: x + inset,
      right: x + width - inset,
    }[side];
    const isLevel = side === "top" || side === "bottom";
    ctx.moveTo(isLevel ? x : at, isLevel ? at : y);
    ctx.lineTo(isLevel ? x + width : at, isLevel ? at : y + height);
  }
  ctx.stroke();
}

function paintCorner(ctx: Context, { x, y, width }: Rectangle, side: Side, colour: string) {
  const [corner, along] = side === "left" ? [x + 1, 8] : [x + width - 1, -6];
  ctx.fillStyle = colour;
  ctx.beginPath();
  ctx.moveTo(corner, y + 1);
  ctx.lineTo(corner + along, y + 1);
  ctx.lineTo(corner, y + 1 + Math.abs(along));
  ctx.fill();
}

export type Heading = Readonly<{
  title: string;
  isSelected: boolean;
  /** The side on which there are hidden lines, if there are. */
  gap: "top" | "left" | false;
}>;

/** A column's letter, or a row's number. */
export function paintHeading(ctx: Context, rect: Rectangle, heading: Heading, palette: Palette) {
  const { x, y, width, height } = rect;
  ctx.fillStyle = heading.isSelected ? palette.accent : "transparent";
  ctx.fillRect(x, y, width, height);
  ctx.fillStyle = palette.gridline;
  ctx.fillRect(x + width - 1, y, 1, height);
  ctx.fillRect(x, y + height - 1, width, 1);
  ctx.fillStyle = palette.accent;
  if (heading.gap)
    ctx.fillRect(x, y, heading.gap === "top" ? width : 3, heading.gap === "top" ? 2 : height);
  ctx.font = `500 11px ${palette.font}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.fillStyle = heading.isSelected ? palette.onAccent : palette.muted;
  if (height > 10) ctx.fillText(heading.title, x + width / 2, y + height / 2 + 1);
}
