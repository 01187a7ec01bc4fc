import { cursorAt, type Cursor } from "../desk/cursor";
import type { Desk } from "../desk/desk";
import { Geometry, ROW_PX, UNITS } from "../grid/geometry";
import type { Run } from "../grid/ruler";
import { fontOf, indentPx, linePx, PAD_PX, wrapped, type Type } from "../grid/text";
import {
  EDIT_MAX_CELLS,
  ROWS_MAX,
  type Arrangement,
  type CellStyle,
  type Format,
} from "../protocol";
import { covers, formatArea, holds, isWholeColumns, isWholeRows } from "../sheet/address";
import type { Area, Box, Place } from "../sheet/address";
import type { Axis } from "../sheet/shift";
import type { Entry } from "../sync/entry";
import { patched, type Patch } from "../sync/look";
import type { Seen } from "../sync/view";
import type { Request } from "../sync/writer";
import { currencyFormat, withDecimals } from "./numberFormats";

export type Formatting = Pick<Format, "format" | "style" | "clear" | "outline">;
export type Stretch = readonly [first: number, last: number];

const ROW_MAX_PX = UNITS.rows.toPx(409);

/** How the sheet on the desk looks, and the commands that change that. */
export class Looks {
  /** The rows or columns whose size the person is being asked for. */
  sizing: Axis | undefined;
  private dragged: Readonly<{ axis: Axis; at: number; px: number }> | undefined;
  /** Our own formatting, shown until the cells have been read again with it. */
  private unread: { entry: Entry | undefined; area: Area; patch: Patch }[] = [];
  private fitted = { sheet: 0, heights: new Map<number, number>(), revision: 0 };
  private built: Readonly<{ from: Arrangement; key: string; geometry: Geometry }> | undefined;
  private measurer: CanvasRenderingContext2D | null | undefined;

  constructor(private readonly desk: Desk) {}

  get geometry(): Geometry {
    const { id, arrangement } = this.desk.sheet;
    if (this.fitted.sheet !== id) this.fitted = { sheet: id, heights: new Map(), revision: 0 };
    const own = { rows: this.unsavedSizes("rows"), columns: this.unsavedSizes("columns") };
    const screen = { width: innerWidth, height: innerHeight };
    const key = JSON.stringify([own, screen, this.fitted.revision, this.desk.filter.revision]);
    if (this.built?.from !== arrangement || this.built.key !== key) {
      const fitted = [...this.fitted.heights].map<Run>(([row, px]) => [row, row, px]);
      fitted.sort((a, b) => a[0] - b[0]);
      own.rows.push(this.desk.filter.runs(this.desk.sheet.name));
      const geometry = new Geometry(arrangement, { ...own, fitted }, screen);
      this.built = { from: arrangement, key, geometry };
    }
    return this.built.geometry;
  }

  /** The selection, with all of a merged cell. */
  get area(): Area {
    return this.geometry.whole(this.desk.cursor.area);
  }

  get active(): Seen | undefined {
    return this.cell(this.desk.cursor.active);
  }

  /** A merge is typed in through its first cell. */
  snapped(cursor: Cursor): Cursor {
    const merge = this.geometry.mergeAt(cursor.active);
    const active = this.geometry.anchor(cursor.active);
    if (merge && covers({ ...merge, sheet: active.sheet }, cursor.area)) return cursorAt(active);
    return merge && holds(cursor.area, active) ? { ...cursor, active } : cursor;
  }

  cell(place: Place): Seen | undefined {
    const { view, outbox, replica } = this.desk.joined;
    if (this.unread.length > 0 && !replica.cache.stale) {
      this.unread = this.unread.filter(({ entry }) => entry && outbox.pending.includes(entry));
    }
    return this.unread.reduce(
      (cell, { area, patch }) => (cell && holds(area, place) ? patched(cell, patch) : cell),
      view.cell(place),
    );
  }

  format(formatting: Formatting, area = this.area): void {
    const { format = null, style = {}, clear = [] } = formatting;
    const set = Object.keys(style) as (keyof CellStyle)[];
    const patch = { format, style, properties: [...(clear === "all" ? [] : clear), ...set] };
    if (!this.request({ type: "format", range: formatArea(area), ...formatting })) return;
    this.unread.push({ entry: this.desk.joined.outbox.pending.at(-1), area, patch });
    this.desk.session.changed();
  }

  toggle(key: "bold" | "italic" | "underline" | "wrap"): void {
    this.format({ style: { [key]: !this.active?.style?.[key] } });
  }

  currency(): void {
    this.format({ format: currencyFormat(this.desk.joined.replica.room) });
  }

  decimals(by: 1 | -1): void {
    const { format = null, value = null } = this.active ?? {};
    this.format({ format: withDecimals(format, value, by) });
  }

  get isMerged(): boolean {
    return this.geometry.mergeAt(this.desk.cursor.active) !== undefined;
  }

  toggleMerge(): void {
    this.request({ type: this.isMerged ? "unmerge" : "merge", range: formatArea(this.area) });
  }

  selected(axis: Axis): Stretch {
    const { top, bottom, left, right } = this.desk.cursor.area;
    return axis === "rows" ? [top, bottom] : [left, right];
  }

  resize(axis: Axis, lines: Stretch, size: number | null): void {
    this.request({ type: `resize_${axis}`, ...this.named(lines), size });
  }

  askSize(axis: Axis | undefined): void {
    this.sizing = axis;
    this.desk.session.changed();
  }

  drag(axis: Axis, at: number, px: number): void {
    if (this.desk.joined.replica.isReadOnly) return;
    this.dragged = { axis, at, px };
    this.desk.session.changed();
  }

  /** Dragging one of several selected lines sizes them all. */
  drop(): void {
    if (!this.dragged) return;
    const { axis, at, px } = this.dragged;
    const [[first, last], { area }] = [this.selected(axis), this.desk.cursor];
    const areWhole = axis === "rows" ? isWholeRows(area) : isWholeColumns(area);
    const together = areWhole && first <= at && at <= last;
    this.dragged = undefined;
    this.resize(axis, together ? [first, last] : [at, at], UNITS[axis].fromPx(px));
  }

  hide(axis: Axis): void {
    const lines = this.selected(axis);
    this.request({ type: `hide_${axis}`, ...this.named(lines) });
    const [{ active }, ruler] = [this.desk.cursor, this.geometry[axis]];
    const next = lines[1] < ruler.most ? ruler.step(lines[1], 1) : ruler.step(lines[0], -1);
    const [row, column] = axis === "rows" ? [next, active.column] : [active.row, next];
    this.desk.goTo({ sheet: active.sheet, top: row, bottom: row, left: column, right: column });
  }

  /** The hidden lines in the selection, or beside it. */
  hiddenNear(axis: Axis): Stretch[] {
    const [first, last] = this.selected(axis);
    const hidden = this.desk.sheet.arrangement[`hidden_${axis}`];
    return hidden.filter(([start, end]) => start <= last + 1 && first - 1 <= end);
  }

  unhide(axis: Axis): void {
    const near = this.hiddenNear(axis);
    const last = near.at(-1)?.[1] ?? 0;
    for (let at = near[0]?.[0] ?? 1; at <= last; at += EDIT_MAX_CELLS) {
      this.request({
        type: `unhide_${axis}`,
        ...this.named([at, Math.min(last, at + EDIT_MAX_CELLS - 1)]),
      });
    }
  }

  freeze(rows: number, columns: number): void {
    this.request({ type: "freeze", sheet: this.desk.sheet.name, rows, columns });
  }

  /** Give the rows in view the height that their wrapped or large text needs. */
  fit(view: Box, type: Type): void {
    const { geometry } = this;
    const { rows, columns, frozen } = geometry;
    const { heights, revision } = this.fitted;
    const across = columns.shown(1, Math.max(view.right, Math.min(this.desk.sheet.columns, 60)));
    for (const row of [...rows.shown(1, frozen.row), ...rows.shown(view.top, view.bottom)]) {
      let px = ROW_PX;
      for (const column of across) {
        const place = { sheet: this.desk.sheet.name, row, column };
        const cell = this.cell(place);
        if (!(cell?.style?.wrap || cell?.style?.size) || cell.value === null) continue;
        const merge = geometry.mergeAt(place) ?? { top: row, bottom: row, right: column };
        if (merge.top < merge.bottom) continue;
        px = Math.max(px, this.heightFor(cell, columns.length(column, merge.right), type));
      }
      if (px === (heights.get(row) ?? ROW_PX)) continue;
      heights.set(row, px);
      this.fitted.revision += 1;
    }
    if (this.fitted.revision !== revision) this.desk.session.changed();
  }

  private heightFor({ style, value }: Seen, widthPx: number, type: Type): number {
    const ctx = (this.measurer ??= document.createElement("canvas").getContext("2d"));
    let lines = 1;
    if (ctx && style?.wrap && typeof value === "string") {
      ctx.font = fontOf(style, type);
      lines = wrapped(ctx, value, widthPx - 2 * PAD_PX - indentPx(style)).length;
    }
    return Math.min(lines * linePx(style, type) + 8, ROW_MAX_PX);
  }

  private unsavedSizes(axis: Axis): Run[][] {
    const sent = this.desk.joined.outbox.pending.flatMap<Run>(({ stored: { command } }) => {
      if (!("size" in command && command.size && command.type.endsWith(axis))) return [];
      const { sheet, at, count = 1, size } = command;
      return sheet === this.desk.sheet.name ? [[at, at + count - 1, UNITS[axis].toPx(size)]] : [];
    });
    const { dragged } = this;
    if (dragged?.axis === axis) sent.push([dragged.at, dragged.at, dragged.px]);
    return sent.map((run) => [run]);
  }

  private named([first, last]: Stretch) {
    const { name, rows } = this.desk.sheet;
    // Of all of a sheet's rows, it is the filled ones that are meant.
    return {
      sheet: name,
      at: first,
      count: last - first + 1 < ROWS_MAX ? last - first + 1 : rows || 1,
    };
  }

  private request(request: Request): boolean {
    this.desk.editor.commit();
    return this.desk.joined.writer.request(request);
  }
}
