/** Filling: Ctrl+D, Ctrl+R and the handle. Rows that the filter hides are passed over. */

import { copied, inputOf } from "../desk/clip";
import type { Desk } from "../desk/desk";
import { height, isWholeColumns, isWholeRows, union, width, type Area } from "../sheet/address";
import { isShowing, versionSeen } from "../sync/view";
import { checkCellCount } from "../sync/writer";
import { modulo, seriesOf } from "./series";

const ENDS = { down: ["top", "bottom"], right: ["left", "right"] } as const;

/** Copy the first row or column over the rest. A single line is filled from the one before. */
export async function fillSelection(desk: Desk, direction: "down" | "right"): Promise<void> {
  const [first, last] = ENDS[direction];
  const { area } = desk.cursor;
  const ruler = desk.looks.geometry[direction === "down" ? "rows" : "columns"];
  const isSingle = area[first] === area[last];
  const from = isSingle ? ruler.step(area[first], -1) : ruler.position(ruler.index(area[first]));
  if (from >= area[last]) return;
  const source = { ...area, [first]: from, [last]: from };
  await fill(desk, source, { ...area, [first]: isSingle ? area[first] : from + 1 }, false);
}

/** What dragging the handle to a cell would fill: the way that it has gone furthest. */
export function draggedOver(source: Area, row: number, column: number): Area | undefined {
  const down = Math.max(row - source.bottom, source.top - row);
  const across = Math.max(column - source.right, source.left - column);
  if (down <= 0 && across <= 0) return undefined;
  if (down >= across) {
    const [top, bottom] = row > source.top ? [source.bottom + 1, row] : [row, source.top - 1];
    return { ...source, top, bottom };
  }
  return column > source.left
    ? { ...source, left: source.right + 1, right: column }
    : { ...source, left: column, right: source.left - 1 };
}

export async function extend(desk: Desk, source: Area, target: Area, counts = true): Promise<void> {
  desk.select({ active: desk.cursor.active, area: union(source, target) });
  await fill(desk, source, target, counts);
}

/** Fill down as far as the column beside the selection goes, and stop at anything in the way. */
export async function extendBeside(desk: Desk): Promise<void> {
  const [{ view }, { cursor }] = [desk.joined, desk];
  const source = cursor.area;
  const [top, left] = [source.bottom + 1, Math.max(source.left - 1, 1)];
  const bottom = Math.max(view.filled(source.sheet).bottom, top);
  if (isWholeColumns(source) || isWholeRows(source)) return;
  const rows = await view.read({ ...source, top, bottom, left, right: source.right + 1 });
  if (desk.cursor !== cursor) return;
  const own = (row: (typeof rows)[number]) => row.slice(source.left - left, -1);
  const guide = source.left > 1 && isShowing(rows[0]?.[0]) ? 0 : -1;
  const end = rows.findIndex((row) => !isShowing(row.at(guide)) || own(row).some(isShowing));
  const length = end < 0 ? rows.length : end;
  if (length === 0) throw new Error("There are no empty cells below this with data beside them.");
  const target = { ...source, top, bottom: top + length - 1 };
  desk.select({ ...cursor, area: union(source, target) });
  // Only cells that were seen to be empty are filled, so the versions are those of that read.
  const bases = rows.map((row) => own(row).map(versionSeen));
  const base = (row: number, column: number) => bases[row - top]?.[column - source.left];
  await fill(desk, source, target, true, base);
}

async function fill(
  { joined: { view, writer, replica }, filter }: Desk,
  source: Area,
  target: Area,
  counts: boolean,
  baseAt?: (row: number, column: number) => number | undefined,
): Promise<void> {
  checkCellCount(filter.countShown(target) * width(target));
  checkCellCount(height(source) * width(source));
  // The versions are taken now, before the wait for the source.
  const { basis } = view;
  const spots = filter.places(target).map((row) =>
    row.map((place) => ({
      place,
      base: baseAt?.(place.row, place.column) ?? writer.baseOf(place),
    })),
  );
  const read = copied(source, view.loaded(source) ?? (await view.read(source)));
  const cells = read.filter((_, down) => !filter.hides(source.sheet, source.top + down));
  const isVertical = target.left === source.left && target.right === source.right;
  const isBackwards = target.top < source.top || target.left < source.left;
  const [given, wanted] = isVertical ? [turned(cells), turned(spots)] : [cells, spots];
  const writes = given.flatMap((line, i) => {
    const series = counts ? seriesOf(line.map(({ cell }) => cell)) : undefined;
    return (wanted[i] ?? []).map((spot, n, all) => {
      const index = isBackwards ? n - all.length : line.length + n;
      const { place, cell } = line[modulo(index, line.length)]!;
      const next = series ? { ...cell, value: series(index), unsaved: undefined } : cell;
      return { ...spot, input: inputOf({ place, cell: next }) };
    });
  });
  if (!replica.isReadOnly) writer.edit(writes, basis);
}

const turned = <T>(rows: readonly T[][]) => (rows[0] ?? []).map((_, i) => rows.map((r) => r[i]!));
