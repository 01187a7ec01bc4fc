import { Visits } from "../activity/visits";
import { messageOf, type RoomApi } from "../api";
import { Charts } from "../charts/charts";
import { Comments } from "../comments/comments";
import { Filter } from "../filter/filter";
import { keptToShown, WOULD_REACH_HIDDEN } from "../filter/guard";
import { Finder } from "../find/finder";
import { Looks } from "../looks/looks";
import { Past } from "../past/past";
import type { Citation, Lock, Sheet } from "../protocol";
import { Seen } from "../review/seen";
import { corner, formatArea, height, overlaps, parseArea, width } from "../sheet/address";
import type { Area, Place } from "../sheet/address";
import type { Axis, Shift } from "../sheet/shift";
import type { Sorting } from "../sort/SortDialog";
import type { Follower, Joined, Session } from "../sync/session";
import { Reasons } from "../why/reasons";
import { Shading } from "../why/shading";
import { Binder } from "./binder";
import { cursorAt, shiftCursor, type Cursor } from "./cursor";
import { filledIn, type Deletion } from "./deletion";
import { Editor } from "./editor";
import { Ranges, type Pasted } from "./ranges";
import { TieOut } from "./tieOut";
import { Transfers } from "./transfers";
import { Turns } from "./turns";
import { Uploads } from "./uploads";

export type Tab =
  | "chat"
  | "review"
  | "documents"
  | "ties"
  | "notebook"
  | "graph"
  | "history"
  | "activity"
  | "versions";
export type Reading = Readonly<{ document: string; citation?: Citation }>;
export type Held = Readonly<{ lock: Lock; area: Area }>;

export const READ_ONLY = "This room is read-only for you.";

const firstCell = (sheet: string) => cursorAt({ sheet, row: 1, column: 1 });

/** One person's place in a room: what they have selected, and are typing, copying and reading. */
export class Desk implements Follower {
  readonly editor: Editor;
  readonly turns: Turns;
  readonly ranges: Ranges;
  readonly filter: Filter;
  readonly finder: Finder;
  /** The table that the person is being asked how to sort. */
  sorting: Sorting | undefined;
  readonly uploads: Uploads;
  readonly transfers: Transfers;
  readonly tieOut: TieOut;
  readonly binder: Binder;
  readonly charts: Charts;
  readonly comments: Comments;
  readonly past: Past;
  readonly seen: Seen;
  readonly reasons: Reasons;
  readonly shading: Shading;
  readonly visits: Visits;
  readonly looks = new Looks(this);
  /** The document beside the sheet. It is a new object each time that one is asked for. */
  reading: Reading | undefined;
  /** A cell to scroll to. It is a new object each time that is asked for. */
  reveal: Place | undefined;
  /** The side panel. Undefined when it is closed. */
  tab: Tab | undefined = "chat";
  /** What the side panel was opened to show: a message's version, a block's id or a run's. */
  sought: string | undefined;
  notice: string | undefined;
  /** Rises when the selection is moved, but not when it follows its cells. */
  moves = 0;
  private selected: Cursor;
  private readonly bySheet = new Map<string, Cursor>();
  /** The column where a run of Tabs began, to which Enter returns. */
  private tabbedFrom: number | undefined;
  /** Lines with content, which go only once the person has confirmed it. */
  deletion: Deletion | undefined;
  /** A sheet that the person has asked for, to show when it arrives. */
  private awaited: string | undefined;

  constructor(
    readonly session: Session,
    readonly joined: Joined,
    readonly api: RoomApi,
  ) {
    const changed = () => session.changed();
    this.turns = new Turns(this);
    this.editor = new Editor(joined, changed);
    this.filter = new Filter(this);
    this.finder = new Finder(this);
    this.ranges = new Ranges(joined, this.filter, this.turns);
    joined.writer.sift = (request) => {
      // No control offers it, but a key may. An ended room still decides who reads it.
      if (joined.replica.isReadOnly && request.type !== "remove_agent") {
        this.tell(READ_ONLY);
        return [];
      }
      const kept = keptToShown(this.filter, request);
      if (kept.length === 0) this.tell(WOULD_REACH_HIDDEN);
      return kept;
    };
    this.seen = new Seen(joined.replica, changed);
    this.uploads = new Uploads(api, joined.replica, changed);
    this.transfers = new Transfers(joined.replica, changed);
    this.tieOut = new TieOut(api, joined, changed);
    this.binder = new Binder(api, joined, changed);
    this.charts = new Charts(this);
    this.comments = new Comments(this);
    const sheet = joined.shelf.section<string>("sheet").get() ?? "";
    this.reveal = this.editor.draft?.place;
    this.selected = this.reveal ? cursorAt(this.reveal) : firstCell(sheet);
    session.follower = this;
    this.past = new Past(this);
    this.reasons = new Reasons(this);
    this.shading = new Shading(this);
    this.visits = new Visits(this);
  }

  get sheet(): Sheet {
    const { sheets } = this.joined.replica.room;
    const named = (name?: string) => sheets.find((sheet) => sheet.name === name);
    const shown = sheets.find(({ arrangement }) => !arrangement.hidden);
    return named(this.awaited) ?? named(this.selected.area.sheet) ?? shown ?? sheets[0]!;
  }

  /** Those with a tab. A hidden one has its tab while an address has led the person to it. */
  get shownSheets(): Sheet[] {
    const { sheets } = this.joined.replica.room;
    return sheets.filter((sheet) => !sheet.arrangement.hidden || sheet === this.sheet);
  }

  get cursor(): Cursor {
    const { name } = this.sheet;
    if (name !== this.selected.area.sheet) this.selected = firstCell(name);
    if (name === this.awaited) this.awaited = undefined;
    return this.selected;
  }

  /** The locks still in force, where they are on the screen. */
  get locks(): Held[] {
    return this.joined.replica.room.locks.flatMap((lock) => {
      const area = this.joined.view.fromSaved(parseArea(lock.range));
      return area && Date.parse(lock.expires_at) > Date.now() ? [{ lock, area }] : [];
    });
  }

  get selectedLock(): Lock | undefined {
    return this.locks.find(({ area }) => overlaps(area, this.cursor.area))?.lock;
  }

  /** Keys that are held were meant for the selection as it is, so this goes behind them. */
  select(cursor: Cursor, reveal?: Place): void {
    if (this.turns.isHolding) this.turns.take(() => this.selectNow(cursor, reveal));
    else this.selectNow(cursor, reveal);
  }

  /** Move the selection. An open formula takes it as a reference; other typing is saved. */
  selectNow(cursor: Cursor, reveal?: Place): void {
    if (this.editor.canPoint) this.editor.point(cursor.area);
    else this.editor.commit();
    this.place(cursor, reveal);
  }

  goTo(area: Area): void {
    this.select({ area, active: corner(area) }, corner(area));
  }

  paste(data: Pasted, valuesOnly: boolean): void {
    if (this.joined.replica.isReadOnly) return;
    const area = this.ranges.paste(this.cursor.area, data, valuesOnly);
    if (area) this.select({ area, active: corner(area) });
  }

  showSheet(name: string): void {
    if (this.turns.isHolding) return this.turns.take(() => this.showSheet(name));
    if (!this.editor.canPoint) this.editor.commit();
    const cursor = this.bySheet.get(name) ?? firstCell(name);
    this.place(cursor, cursor.active);
  }

  awaitSheet(name: string): void {
    this.awaited = name;
    this.joined.shelf.section("sheet").put(name);
    this.session.changed();
  }

  /** Enter and Tab: save any typing, and go to the next cell. */
  advance(down: number, across: number): void {
    const from = this.editor.draft?.place ?? this.cursor.active;
    const column = this.tabbedFrom ?? from.column;
    const to = this.looks.geometry.step(down > 0 ? { ...from, column } : from, down, across);
    this.editor.commit();
    this.place(cursorAt(to), to);
    if (across > 0) this.tabbedFrom = column;
  }

  /** Escape: drop any typing, and what was copied. */
  escape(): void {
    const from = this.editor.draft?.place;
    if (from) this.place(cursorAt(from), from);
    else this.ranges.forget();
    this.editor.cancel();
  }

  changeLines(verb: "insert" | "delete", axis: Axis, side: "before" | "after" = "before"): void {
    const { area } = this.cursor;
    const [first, count] = axis === "rows" ? [area.top, height(area)] : [area.left, width(area)];
    const at = side === "after" ? first + count : first;
    this.editor.commit();
    const [{ view, writer }, { sheet }] = [this.joined, area];
    const filled = verb === "delete" ? filledIn(view, { axis, sheet, at, count }) : 0;
    if (filled === 0) return void writer.request({ type: `${verb}_${axis}`, sheet, at, count });
    this.deletion = { axis, sheet, at, count, filled, basis: view.basis };
    this.session.changed();
  }

  decideDeletion(isConfirmed: boolean): void {
    if (!this.deletion) return;
    const { axis, sheet, at, count, basis } = this.deletion;
    this.deletion = undefined;
    if (isConfirmed)
      this.joined.writer.request({ type: `delete_${axis}`, sheet, at, count }, basis);
    this.session.changed();
  }

  askHowToSort(sorting: Sorting | undefined): void {
    this.sorting = sorting;
    this.session.changed();
  }

  toggleLock(): void {
    const type = this.selectedLock ? "unlock" : "lock";
    this.joined.writer.request({ type, range: formatArea(this.cursor.area) });
  }

  read(reading: Reading | undefined): void {
    this.reading = reading;
    this.session.changed();
  }

  showTab(tab: Tab | undefined, sought?: string): void {
    this.tab = tab;
    this.sought = sought;
    this.session.changed();
  }

  tell(notice: string | undefined): void {
    this.notice = notice;
    this.session.changed();
  }

  /** Do something for the person, and tell them if it fails. */
  attempt(work: () => unknown): void {
    const run = async () => {
      const done = work();
      // Waiting for what is done already would draw the page a second time.
      if (done instanceof Promise) await done;
      this.session.changed();
    };
    run().catch((error) => this.tell(messageOf(error)));
  }

  shifted(shift: Shift, own: boolean): void {
    // As in Excel, the selection stays put over rows that one inserts oneself.
    if (!own) this.selected = shiftCursor(this.selected, shift);
    this.editor.shifted(shift);
    this.ranges.shifted(shift);
    this.filter.shifted(shift);
    this.finder.shifted(shift);
    if (shift.sheet === this.deletion?.sheet) this.dropDeletion();
  }

  settled(): void {
    this.editor.settled();
  }

  lostTrack(): void {
    this.editor.lostTrack();
    this.ranges.forget();
    if (this.deletion) this.dropDeletion();
  }

  /** The question names lines by their place, so it cannot stand once they may have moved. */
  private dropDeletion(): void {
    this.deletion = undefined;
    this.notice = "The sheet changed while you were deciding, so nothing was deleted.";
  }

  private place(cursor: Cursor, reveal?: Place): void {
    const { sheet } = cursor.area;
    // Typing goes to the active cell, so that is never in a row which the filter hides.
    if (this.filter.hides(sheet, cursor.active.row)) {
      cursor = cursorAt(this.filter.shown(cursor.active));
    }
    if (sheet !== this.selected.area.sheet) this.joined.shelf.section("sheet").put(sheet);
    this.selected = sheet === this.sheet.name ? this.looks.snapped(cursor) : cursor;
    this.bySheet.set(sheet, cursor);
    this.moves += 1;
    this.reveal = reveal ? { ...reveal } : this.reveal;
    this.tabbedFrom = this.notice = undefined;
    this.session.changed();
  }
}
