/** Filters, which hide rows on this page alone. Nothing about them is sent to the room. */

import type { Desk } from "../desk/desk";
import type { Run } from "../grid/ruler";
import type { RoomEvent } from "../protocol";
import { height, holds, placesOf, span, type Area, type Place } from "../sheet/address";
import { display } from "../sheet/display";
import { shiftArea, shiftPlace, type Shift } from "../sheet/shift";
import { labelOf, tableAt } from "../sort/table";
import type { Witness } from "../sync/session";
import type { Seen } from "../sync/view";

/** It names what to leave out, so that a value which is new to the column shows. */
type Condition = Readonly<{ without: ReadonlySet<string>; least?: number; most?: number }>;
type Applied = Readonly<{
  /** With its header. */
  area: Area;
  conditions: ReadonlyMap<number, Condition>;
  hidden: ReadonlySet<number>;
}>;
export type Choosing = Readonly<{ area: Area; column: number; label: string; cells: Seen[] }>;

export const wordsOf = ({ value, format }: Seen) => display(value, format);

function passes(cell: Seen, { without, least, most }: Condition): boolean {
  if (without.has(wordsOf(cell))) return false;
  if (least === undefined && most === undefined) return true;
  const { value } = cell;
  return typeof value === "number" && value >= (least ?? value) && value <= (most ?? value);
}

/** The choice goes on wherever its column is now, unless that or its header was deleted. */
function followed(choosing: Choosing, shift: Shift): Choosing | undefined {
  const { sheet, top } = choosing.area;
  const header = shiftPlace({ sheet, row: top, column: choosing.column }, shift);
  const area = shiftArea(choosing.area, shift);
  return header && area ? { ...choosing, area, column: header.column } : undefined;
}

/** As in Excel, rows are hidden when it is applied, so that none vanishes while it is typed in. */
export class Filter implements Witness {
  choosing: Choosing | undefined;
  /** Rises whenever other rows are hidden. */
  revision = 0;
  /** The sheets whose rows are being read, once for each read. */
  private readonly reading: string[] = [];
  private bySheet = new Map<string, Applied>();

  constructor(private readonly desk: Desk) {
    desk.session.witnesses.add(this);
  }

  on(sheet: string): Applied | undefined {
    return this.bySheet.get(sheet);
  }

  /** Whether it has yet to find which rows to hide. */
  isBusyOn(sheet: string): boolean {
    return this.reading.includes(sheet);
  }

  hides(sheet: string, row: number): boolean {
    return !!this.on(sheet)?.hidden.has(row);
  }

  get hidesAny(): boolean {
    return [...this.bySheet.values()].some(({ hidden }) => hidden.size > 0);
  }

  countShown(area: Area): number {
    return this.parts(area).reduce((sum, part) => sum + height(part), 0);
  }

  /** The area, cut into the stretches that are shown. */
  parts(area: Area): Area[] {
    const parts: Area[] = [];
    let { top } = area;
    for (const row of [...(this.on(area.sheet)?.hidden ?? []), Infinity]) {
      const bottom = Math.min(row - 1, area.bottom);
      if (top <= bottom) parts.push({ ...area, top, bottom });
      top = Math.max(top, row + 1);
    }
    return parts;
  }

  places(area: Area): Place[][] {
    return this.parts(area).flatMap(placesOf);
  }

  /** The place itself, or the next one below that is shown. */
  shown(place: Place): Place {
    let { row } = place;
    while (this.hides(place.sheet, row)) row += 1;
    return { ...place, row };
  }

  runs(sheet: string): Run[] {
    const runs: Run[] = [];
    for (const row of this.on(sheet)?.hidden ?? []) {
      runs.push([runs.at(-1)?.[1] === row - 1 ? runs.pop()![0] : row, row, 0]);
    }
    return runs;
  }

  /** Ask which of a column's values to show. */
  async choose(place: Place, selected = span(place)): Promise<void> {
    this.desk.editor.commit();
    const { view } = this.desk.joined;
    const known = this.on(place.sheet)?.area;
    const area = known && holds(known, place) ? known : (await tableAt(view, selected)).area;
    const column = Math.min(Math.max(place.column, area.left), area.right);
    const [header, ...cells] = (await view.read({ ...area, left: column, right: column })).flat();
    this.choosing = { area, column, label: labelOf(column, header), cells };
  }

  async decide(condition: Condition | undefined): Promise<void> {
    const { choosing } = this;
    if (!choosing) return;
    this.dismiss();
    const { area, column } = choosing;
    const old = this.on(area.sheet);
    const isSame = old?.area.top === area.top && old.area.left === area.left;
    const conditions = new Map(isSame ? old.conditions : []);
    if (condition) conditions.set(column, condition);
    else conditions.delete(column);
    if (conditions.size === 0) return this.clear(area.sheet);
    this.bySheet.set(area.sheet, { area, conditions, hidden: old?.hidden ?? new Set() });
    await this.reapply(area.sheet);
  }

  dismiss(): void {
    this.choosing = undefined;
    this.desk.session.changed();
  }

  async reapply(sheet: string): Promise<void> {
    const applied = this.on(sheet);
    if (!applied) return;
    const { area, conditions } = applied;
    const [left, right] = [Math.min(...conditions.keys()), Math.max(...conditions.keys())];
    const rows = await this.read({ ...area, left, right });
    if (this.on(sheet) !== applied) return this.reapply(sheet);
    const fails = (row: Seen[]) =>
      [...conditions].some(([column, each]) => !passes(row[column - left]!, each));
    const hidden = new Set(rows.flatMap((row, i) => (i > 0 && fails(row) ? area.top + i : [])));
    this.bySheet.set(sheet, { ...applied, hidden });
    this.changed();
    const { cursor, editor } = this.desk;
    if (!editor.draft && this.hides(cursor.area.sheet, cursor.active.row)) this.desk.select(cursor);
  }

  clear(sheet: string): void {
    this.bySheet.delete(sheet);
    this.changed();
  }

  shifted(shift: Shift): void {
    if (shift.sheet === this.choosing?.area.sheet) this.choosing = followed(this.choosing, shift);
    const old = this.on(shift.sheet);
    if (!old) return;
    const area = shiftArea(old.area, shift);
    const moved = (row: number, column: number) =>
      shiftPlace({ sheet: shift.sheet, row, column }, shift);
    const conditions = new Map(
      [...old.conditions].flatMap(([column, condition]) => {
        const place = shift.kind === "rows" ? { column } : moved(1, column);
        return place ? [[place.column, condition] as const] : [];
      }),
    );
    const rows = [...old.hidden].flatMap((row) =>
      shift.kind === "rows" ? (moved(row, 1)?.row ?? []) : row,
    );
    this.bySheet.delete(shift.sheet);
    if (area && conditions.size > 0) {
      this.bySheet.set(area.sheet, { area, conditions, hidden: new Set(rows) });
    }
    this.revision += 1;
  }

  saw(event: RoomEvent): void {
    if (event.type !== "edit_applied") return;
    if (event.operations.some(({ type }) => type === "move_cells")) this.missed();
  }

  /** What was in the hidden rows may be elsewhere now. */
  missed(): void {
    for (const sheet of this.bySheet.keys()) {
      queueMicrotask(() => this.desk.attempt(() => this.reapply(sheet)));
    }
  }

  private async read(area: Area): Promise<Seen[][]> {
    this.reading.push(area.sheet);
    this.desk.session.changed();
    try {
      return await this.desk.joined.view.read(area);
    } finally {
      this.reading.splice(this.reading.indexOf(area.sheet), 1);
    }
  }

  private changed(): void {
    this.revision += 1;
    this.desk.session.changed();
  }
}
