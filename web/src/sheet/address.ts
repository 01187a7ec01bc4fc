import { COLUMNS_MAX, ROWS_MAX } from "../protocol";

/** Positions count from 1, as on the server. */
export type Place = Readonly<{ sheet: string; row: number; column: number }>;
export type Box = Readonly<{ top: number; left: number; bottom: number; right: number }>;
export type Area = Box & Readonly<{ sheet: string }>;

export const WHOLE_SHEET: Box = { top: 1, left: 1, bottom: ROWS_MAX, right: COLUMNS_MAX };

export const height = (box: Box) => box.bottom - box.top + 1;
export const width = (box: Box) => box.right - box.left + 1;
export const size = (box: Box) => height(box) * width(box);
export const isWholeRows = (box: Box) => width(box) === COLUMNS_MAX;
export const isWholeColumns = (box: Box) => height(box) === ROWS_MAX;

export const corner = ({ sheet, top, left }: Area): Place => ({ sheet, row: top, column: left });

const sheetNumbers = new Map<string, number>();

/** A number, since building a string for each cell would be much of what painting costs. */
export function keyOf({ sheet, row, column }: Place): number {
  let number = sheetNumbers.get(sheet);
  if (number === undefined) sheetNumbers.set(sheet, (number = sheetNumbers.size + 1));
  return (number * 2 * ROWS_MAX + row) * 2 * COLUMNS_MAX + column;
}

export function span(from: Place, to: Place = from): Area {
  return {
    sheet: from.sheet,
    top: Math.min(from.row, to.row),
    left: Math.min(from.column, to.column),
    bottom: Math.max(from.row, to.row),
    right: Math.max(from.column, to.column),
  };
}

export function union(a: Area, b: Box): Area {
  return {
    sheet: a.sheet,
    top: Math.min(a.top, b.top),
    left: Math.min(a.left, b.left),
    bottom: Math.max(a.bottom, b.bottom),
    right: Math.max(a.right, b.right),
  };
}

export const contains = (box: Box, { row, column }: Place) =>
  box.top <= row && row <= box.bottom && box.left <= column && column <= box.right;

export const holds = (area: Area, place: Place) =>
  contains(area, place) && area.sheet === place.sheet;

export function covers(outer: Area, inner: Area): boolean {
  return holds(outer, corner(inner)) && inner.bottom <= outer.bottom && inner.right <= outer.right;
}

export function overlaps(a: Area, b: Area): boolean {
  const inRows = a.top <= b.bottom && b.top <= a.bottom;
  return inRows && a.left <= b.right && b.left <= a.right && a.sheet === b.sheet;
}

/** The parts of an area that are in none of the others. */
export function outside(area: Area, others: readonly Area[]): Area[] {
  return others.reduce((parts, out) => parts.flatMap((part) => without(part, out)), [area]);
}

function without(area: Area, out: Area): Area[] {
  if (!overlaps(area, out)) return [area];
  const beside = {
    ...area,
    top: Math.max(area.top, out.top),
    bottom: Math.min(area.bottom, out.bottom),
  };
  return [
    { ...area, bottom: out.top - 1 },
    { ...area, top: out.bottom + 1 },
    { ...beside, right: out.left - 1 },
    { ...beside, left: out.right + 1 },
  ].filter((part) => height(part) > 0 && width(part) > 0);
}

/** The places of an area, row by row. */
export function placesOf(area: Area): Place[][] {
  return Array.from({ length: height(area) }, (_, down) =>
    Array.from({ length: width(area) }, (_, across) => ({
      sheet: area.sheet,
      row: area.top + down,
      column: area.left + across,
    })),
  );
}

export function columnName(column: number): string {
  const before = Math.floor((column - 1) / 26);
  return (before ? columnName(before) : "") + String.fromCharCode(65 + ((column - 1) % 26));
}

function columnNumber(name: string): number {
  return [...name.toUpperCase()].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
}

const BOX = /^(?:([a-z]+)(\d+)(?::([a-z]+)(\d+))?|([a-z]+):([a-z]+)|(\d+):(\d+))$/i;

/** Read `B2`, `B2:D9`, `B:D` or `2:9`. */
export function parseBox(text: string): Box | undefined {
  const match = BOX.exec(text.replaceAll("$", ""));
  if (!match) return undefined;
  const [first, last] = [match[1] ?? match[5], match[3] ?? match[6] ?? match[1]];
  const [upper, lower] = [match[2] ?? match[7], match[4] ?? match[8] ?? match[2]];
  const columns = first && last ? [columnNumber(first), columnNumber(last)] : [1, COLUMNS_MAX];
  const rows = upper && lower ? [Number(upper), Number(lower)] : [1, ROWS_MAX];
  const [top, bottom] = [Math.min(...rows), Math.max(...rows)];
  const [left, right] = [Math.min(...columns), Math.max(...columns)];
  const inside = top >= 1 && bottom <= ROWS_MAX && right <= COLUMNS_MAX;
  return inside ? { top, left, bottom, right } : undefined;
}

export function unquoteSheet(text: string): string {
  return /^'.*'$/s.test(text) ? text.slice(1, -1).replaceAll("''", "'") : text;
}

/** Read a range as the server writes it. A bare sheet name means all of it. */
export function parseArea(text: string): Area {
  const bang = text.lastIndexOf("!");
  if (bang < 0 || text.endsWith("'")) return { sheet: unquoteSheet(text), ...WHOLE_SHEET };
  const box = parseBox(text.slice(bang + 1));
  if (!box) throw new Error(`${text} is not a range`);
  return { sheet: unquoteSheet(text.slice(0, bang)), ...box };
}

export const parsePlace = (text: string) => corner(parseArea(text));

export function quoteSheet(name: string): string {
  const likeACell = /^([a-z]{1,3}\d+|r\d*(c\d*)?|c\d*|true|false)$/i.test(name);
  return /^[a-z_]\w*$/i.test(name) && !likeACell ? name : `'${name.replaceAll("'", "''")}'`;
}

export function formatBox(box: Box): string {
  if (isWholeRows(box)) return `${box.top}:${box.bottom}`;
  const [left, right] = [columnName(box.left), columnName(box.right)];
  if (isWholeColumns(box)) return `${left}:${right}`;
  return size(box) === 1 ? `${left}${box.top}` : `${left}${box.top}:${right}${box.bottom}`;
}

export const formatArea = (area: Area) => `${quoteSheet(area.sheet)}!${formatBox(area)}`;
export const formatPlace = (place: Place) => formatArea(span(place));

/** As it is written on the sheet `home`, whose name goes without saying. */
export const formatFrom = (home: string, area: Area) =>
  area.sheet === home ? formatBox(area) : formatArea(area);
