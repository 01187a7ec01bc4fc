/** Where things stand after rows, columns or sheets change. */

import { COLUMNS_MAX, ROWS_MAX, type Operation } from "../protocol";
import { corner, span, type Area, type Place } from "./address";

export type Axis = "rows" | "columns";
/** `by` lines are inserted at `at`, or deleted from there if it is negative. */
export type Lines = Readonly<{ kind: Axis; sheet: string; at: number; by: number }>;
export type Shift = Lines | Readonly<{ kind: "sheet"; sheet: string; name: string | undefined }>;

type Described = { type: string } & Partial<Pick<Operation, "sheet" | "at" | "count" | "name">>;

/** The shift that an operation or a command makes, if any. */
export function shiftOf({ type, sheet, at, count, name }: Described): Shift | undefined {
  if (!sheet) return undefined;
  if (type === "delete_sheet") return { kind: "sheet", sheet, name: undefined };
  if (type === "rename_sheet") return { kind: "sheet", sheet, name: name ?? sheet };
  const [verb, kind] = type.split("_");
  if (verb !== "insert" && verb !== "delete") return undefined;
  if (!at || (kind !== "rows" && kind !== "columns")) return undefined;
  return { kind, sheet, at, by: (count ?? 1) * (verb === "insert" ? 1 : -1) };
}

export function reverse(shift: Shift): Shift {
  if (shift.kind !== "sheet") return { ...shift, by: -shift.by };
  return { kind: "sheet", sheet: shift.name ?? shift.sheet, name: shift.sheet };
}

function shiftRun(first: number, last: number, { kind, at, by }: Lines) {
  const max = kind === "rows" ? ROWS_MAX : COLUMNS_MAX;
  if (first === 1 && last === max) return [first, last] as const;
  const start = first < at ? first : Math.max(first + by, at);
  const end = last < at ? last : Math.min(Math.max(last + by, at - 1), max);
  return start <= end ? ([start, end] as const) : undefined;
}

/** Undefined when all of the area is deleted. */
export function shiftArea(area: Area, shift: Shift): Area | undefined {
  if (area.sheet !== shift.sheet) return area;
  if (shift.kind === "sheet") return shift.name ? { ...area, sheet: shift.name } : undefined;
  if (shift.kind === "rows") {
    const rows = shiftRun(area.top, area.bottom, shift);
    return rows && { ...area, top: rows[0], bottom: rows[1] };
  }
  const columns = shiftRun(area.left, area.right, shift);
  return columns && { ...area, left: columns[0], right: columns[1] };
}

export function shiftPlace(place: Place, shift: Shift): Place | undefined {
  const area = shiftArea(span(place), shift);
  return area && corner(area);
}

export function shiftThrough(area: Area, shifts: readonly Shift[]): Area | undefined {
  return shifts.reduce<Area | undefined>((moved, shift) => moved && shiftArea(moved, shift), area);
}

/** `shift` as it reads once `other`, made at the same time, has happened. */
export function shiftShift<S extends Shift>(shift: S, other: Shift, winsTies = false): S {
  if (shift.sheet !== other.sheet) return shift;
  if (other.kind === "sheet") return { ...shift, sheet: other.name ?? shift.sheet };
  if (shift.kind !== other.kind) return shift;
  const stays = shift.at < other.at || (shift.at === other.at && winsTies && shift.by > 0);
  return stays ? shift : { ...shift, at: Math.max(shift.at + other.by, other.at) };
}
