/** Find and replace. The server searches, so cells that are not loaded are found too. */

import { messageOf } from "../api";
import type { Desk } from "../desk/desk";
import { restAfter } from "../desk/rest";
import type { Found, RoomEvent } from "../protocol";
import { corner, formatArea, formatPlace, keyOf, parseArea, quoteSheet } from "../sheet/address";
import { size, span, type Area, type Place } from "../sheet/address";
import { shiftArea, type Shift } from "../sheet/shift";
import type { Witness } from "../sync/session";
import { counted } from "../words";

export type Scope = "selection" | "sheet" | "workbook";
type Query = Readonly<{ text: string; scope: Scope; match_case: boolean; whole_cell: boolean }>;
/** `unlisted`: how many more there are than the server lists. */
type Matches = Readonly<{ places: Place[]; hidden: number; unlisted: number }>;

export class Finder implements Witness {
  /** A new object each time that the bar is asked for. */
  opened: Readonly<{ replaces: boolean }> | undefined;
  query: Query = { text: "", scope: "sheet", match_case: false, whole_cell: false };
  replacement = "";
  /** What was selected when the bar opened, if that was several cells. */
  selection: Area | undefined;
  matches: Matches | undefined;
  /** How the last search or replacement went, where the matches do not say. */
  outcome: string | undefined;
  private asked: Readonly<{ key: string; answer: Promise<Matches> }> | undefined;
  /** When the matches may next be brought up to date unasked. Never, while a search is out. */
  restsUntil = 0;
  private replacing: string | undefined;

  constructor(private readonly desk: Desk) {
    desk.session.witnesses.add(this);
  }

  open(replaces: boolean): void {
    const { area } = this.desk.cursor;
    if (!this.opened || size(area) > 1) {
      this.selection = size(area) > 1 ? area : undefined;
      const { scope } = this.query;
      this.ask({ scope: this.selection ? "selection" : scope === "selection" ? "sheet" : scope });
    }
    this.opened = { replaces: replaces && !this.desk.joined.replica.isReadOnly };
    this.desk.session.changed();
  }

  close(): void {
    this.opened = undefined;
    this.desk.session.changed();
  }

  ask(changes: Partial<Query>): void {
    this.query = { ...this.query, ...changes };
    this.matches = this.outcome = this.asked = undefined;
    this.restsUntil = 0;
    this.desk.session.changed();
  }

  replaceWith(text: string): void {
    this.replacement = text;
  }

  get isDue(): boolean {
    const isOutdated = this.asked ? this.asked.key !== this.key : !this.outcome;
    return !!this.query.text && isOutdated && this.restsUntil < Infinity;
  }

  /** It differs whenever the matches may. */
  private get key(): string {
    const { joined, filter } = this.desk;
    return JSON.stringify([this.query, this.range, joined.replica.changes.cells, filter.revision]);
  }

  search(): Promise<Matches> {
    const [key, began] = [this.key, Date.now()];
    if (this.asked?.key === key) return this.asked.answer;
    const { text, match_case, whole_cell } = this.query;
    const query = { text, range: this.range, match_case, whole_cell };
    const answer = this.desk.api.find(query).then((found) => this.onScreen(found));
    this.asked = { key, answer };
    this.restsUntil = Infinity;
    const settle = (changes: Partial<Pick<Finder, "matches" | "outcome">>) => {
      if (this.asked?.answer !== answer) return;
      Object.assign(this, changes);
      this.restsUntil = key === this.key ? 0 : restAfter(began);
      if (!changes.matches) this.asked = undefined;
      this.desk.session.changed();
    };
    answer.then(
      (matches) => settle({ matches }),
      (error) => settle({ outcome: messageOf(error) }),
    );
    return answer;
  }

  /** Go to the match after the active cell, or before it, and round at the end. */
  async step(by: 1 | -1): Promise<void> {
    if (!this.query.text) return;
    const { places } = await this.search();
    const { active } = this.desk.cursor;
    const sheets = this.desk.joined.replica.room.sheets.map(({ name }) => name);
    const compared = ({ sheet, row, column }: Place) =>
      sheets.indexOf(sheet) - sheets.indexOf(active.sheet) ||
      row - active.row ||
      column - active.column;
    const inTurn = by > 0 ? places : places.toReversed();
    const next = inTurn.find((place) => compared(place) * by > 0) ?? inTurn[0];
    this.outcome = undefined;
    if (next) this.desk.goTo(span(next));
  }

  /** Which match the active cell is, from 0, or -1. */
  get index(): number {
    const active = keyOf(this.desk.cursor.active);
    return this.matches?.places.findIndex((place) => keyOf(place) === active) ?? -1;
  }

  async replaceOne(): Promise<void> {
    if (!this.query.text) return;
    await this.search();
    if (this.index >= 0) this.replace(formatPlace(this.desk.cursor.active));
    await this.step(1);
  }

  replaceAll(): void {
    if (this.query.text) this.replace(this.range);
  }

  shifted(shift: Shift): void {
    this.selection &&= shiftArea(this.selection, shift);
    // Replacing must not widen to the whole sheet unasked.
    if (!this.selection && this.query.scope === "selection") this.opened = undefined;
  }

  saw(event: RoomEvent): void {
    if (event.type !== "edit_applied" || event.op_id !== this.replacing) return;
    const writes = event.operations.filter(({ type }) => type === "write_cells");
    const count = writes.reduce((sum, each) => sum + (each.count ?? 0), 0);
    this.outcome = `Replaced in ${counted(count, "cell")}.`;
  }

  missed(): void {
    [this.asked, this.outcome, this.restsUntil] = [undefined, undefined, 0];
    if (this.query.scope === "selection") this.opened = undefined;
  }

  private get range(): string | undefined {
    const { scope } = this.query;
    if (scope === "selection" && this.selection) return formatArea(this.selection);
    return scope === "workbook" ? undefined : quoteSheet(this.desk.sheet.name);
  }

  private replace(range: string | undefined): void {
    const { text: find, match_case, whole_cell } = this.query;
    const [{ writer, outbox }, { replacement }] = [this.desk.joined, this];
    writer.request({ type: "replace", find, replacement, range, match_case, whole_cell });
    this.replacing = outbox.pending.findLast((e) => e.stored.command.type === "replace")?.id;
  }

  private onScreen({ version, count, cells }: Found): Matches {
    const { joined, filter } = this.desk;
    const all = cells.flatMap((cell) => {
      const area = joined.view.follow(parseArea(cell), version);
      return area ? corner(area) : [];
    });
    const places = all.filter(({ sheet, row }) => !filter.hides(sheet, row));
    return { places, hidden: all.length - places.length, unlisted: count - cells.length };
  }
}
