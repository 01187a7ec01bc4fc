/** Deleting rows or columns, which asks first if they hold anything. */

import { columnName, size } from "../sheet/address";
import type { Axis } from "../sheet/shift";
import { isShowing, type Basis, type View } from "../sync/view";

const COUNTED_MAX_CELLS = 100_000;

type Doomed = Readonly<{ axis: Axis; sheet: string; at: number; count: number }>;

/** `basis` is from when the question was put, so what is written meanwhile stops the deletion. */
export type Deletion = Doomed & Readonly<{ basis: Basis; filled: number | undefined }>;

/** How many cells hold something. Undefined if some of them are not loaded. */
export function filledIn(view: View, { axis, sheet, at, count }: Doomed): number | undefined {
  const last = at + count - 1;
  const lines = axis === "rows" ? { top: at, bottom: last } : { left: at, right: last };
  const area = { ...view.filled(sheet), ...lines };
  const cells = size(area) > COUNTED_MAX_CELLS ? undefined : view.loaded(area);
  return cells?.flat().filter(isShowing).length;
}

export function describe({ axis, at, count }: Doomed): string {
  const spell = axis === "rows" ? String : columnName;
  if (count === 1) return `${axis.slice(0, -1)} ${spell(at)}`;
  return `${axis} ${spell(at)} to ${spell(at + count - 1)}`;
}
