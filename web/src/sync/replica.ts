import type * as wire from "../protocol";
import { parseArea, parsePlace, type Area, type Place } from "../sheet/address";
import { showBy } from "../sheet/display";
import { shiftArea, shiftOf, shiftThrough, type Shift } from "../sheet/shift";
import { Cache } from "./cache";
import { blankOn } from "./look";
import { advanced, decisionOf, requested, withDecision, type RunProgress } from "./runs";

/** The room as the server has told it. It holds nothing that is not saved. */
export class Replica {
  readonly cache = new Cache((place) => {
    const sheet = this.room.sheets.find(({ name }) => name === place.sheet);
    return blankOn(sheet?.arrangement.backdrop ?? [], place);
  });
  you!: wire.Member;
  room!: wire.Outline;
  chat: readonly wire.Message[] = [];
  runs: readonly wire.Run[] = [];
  proposals: readonly wire.Proposal[] = [];
  present: readonly wire.Author[] = [];
  readonly selections = new Map<string, Area>();
  /** What the model has written so far, by run. */
  readonly drafts = new Map<string, string>();
  /** How far the server has read each file that is being uploaded, by name. */
  readonly progress = new Map<string, wire.Progress>();
  /** Each rises when that part of the room changes, for whoever has fetched what depends on it. */
  readonly changes = { cells: 0, documents: 0, ties: 0, notebook: 0, invites: 0 };
  private moves: { version: number; shift: Shift }[] = [];

  constructor(snapshot: wire.Snapshot) {
    this.reset(snapshot);
  }

  reset({ you, room, chat, runs }: wire.Snapshot): void {
    Object.assign(this, { you, room, chat, runs });
    showBy(room.conventions);
    this.cache.clear();
    this.drafts.clear();
    this.moves = [];
    this.changes.ties += 1;
    this.changes.notebook += 1;
    this.changes.invites += 1;
  }

  /** Whether the server would refuse this person any change, so that none should be offered. */
  get isReadOnly(): boolean {
    return this.you.role === "viewer" || this.room.stage === "ended";
  }

  /** Where an area named at an earlier version is now, by the shifts seen since the snapshot. */
  follow(area: Area, version: number): Area | undefined {
    const since = this.moves.filter((move) => move.version > version).map(({ shift }) => shift);
    return shiftThrough(area, since);
  }

  update(changes: Partial<wire.Outline>): void {
    this.room = { ...this.room, ...changes };
  }

  attend({ came, went }: wire.Attendance): void {
    const gone = new Set(went);
    this.present = [...this.present.filter(({ name }) => !gone.has(name)), ...came];
  }

  select(selections: wire.Selections["selections"]): void {
    for (const [name, range] of Object.entries(selections)) {
      if (range === null) this.selections.delete(name);
      else this.selections.set(name, parseArea(range));
    }
  }

  /** Fold in the next event. Returns how it moved things. */
  apply(event: wire.RoomEvent): Shift[] {
    this.update({ version: event.version });
    const decided = decisionOf(event);
    if (decided) this.runs = this.runs.map((run) => withDecision(run, decided));
    switch (event.type) {
      case "edit_applied":
        if (event.blocks.length > 0) this.changes.notebook += 1;
        if (event.operations.length > 0) this.changes.cells += 1;
        // What is restored keeps its first author, whom the event does not name.
        if (event.reverts) this.cache.stale = true;
        if (event.run) this.runs = this.runs.map((run) => withEdit(run, event));
        return this.edit(event);
      case "document_added":
      case "document_changed":
        this.changes.documents += 1;
        this.update({ documents: withOne(this.room.documents, event.document, "id") });
        break;
      case "ties_marked":
      case "signed_off":
      case "tie_removed":
        this.changes.ties += 1;
        break;
      case "formula_failed":
        this.cache.stale = true;
        break;
      case "review_set":
        this.update({ review: event.on });
        break;
      case "participant_joined":
      case "participant_removed":
      case "role_set":
        if (event.member.name === this.you.name) this.you = event.member;
        this.update({ members: withOne(this.room.members, event.member, "name") });
        break;
      case "invites_revoked":
        this.changes.invites += 1;
        break;
      case "stage_set":
        this.update({ stage: event.stage });
        break;
      case "locale_set":
        showBy(event.conventions);
        this.update({ locale: event.locale, conventions: event.conventions });
        break;
      case "listed_set":
        this.update({ listed: event.on });
        break;
      case "recheck_set":
        this.update({ recheck: event.on });
        break;
      case "spending_cap_set":
        this.update({ spending_cap: event.dollars });
        break;
      case "message_said":
        this.chat = [...this.chat, event];
        break;
      case "run_requested":
        this.runs = [...this.runs, requested(event)];
        break;
      case "run_claimed":
      case "run_released":
      case "run_continued":
      case "reply_recorded":
      case "step_recorded":
      case "run_ended":
        this.advance(event);
        break;
      default:
      // Locks and proposals come whole, in frames of their own.
    }
    return [];
  }

  private advance(event: RunProgress): void {
    // A reply's text stays until the step or the answer that it leads to.
    if (event.type !== "reply_recorded") this.drafts.delete(event.run);
    const before = this.runs.find(({ id }) => id === event.run);
    if (!before) return;
    const after = advanced(before, event);
    this.runs = this.runs.map((run) => (run === before ? after : run));
    const more = after.spent.dollars - before.spent.dollars;
    this.update({ dollars_spent: this.room.dollars_spent + more });
  }

  private edit({ operations, changes, version, author }: wire.EditApplied): Shift[] {
    const shifts = operations.flatMap((operation) => shiftOf(operation) ?? []);
    shifts.forEach((shift) => this.shift(shift));
    this.moves.push(...shifts.map((shift) => ({ version, shift })));
    for (const change of changes ?? []) this.cache.write(change, version, author);
    for (const { cell } of changes ?? []) this.reach(parsePlace(cell));
    if (!changes || operations.some(({ type }) => type !== "write_cells")) this.cache.stale = true;
    return shifts;
  }

  /** Sheets are sent again only when their layout changes, not when they fill. */
  private reach({ sheet: name, row, column }: Place): void {
    const sheet = this.room.sheets.find((one) => one.name === name);
    if (!sheet || (row <= sheet.rows && column <= sheet.columns)) return;
    const [rows, columns] = [Math.max(sheet.rows, row), Math.max(sheet.columns, column)];
    const sheets = this.room.sheets.map((one) => (one === sheet ? { ...one, rows, columns } : one));
    this.update({ sheets });
  }

  private shift(shift: Shift): void {
    this.cache.shift(shift);
    for (const [name, area] of this.selections) {
      this.selections.set(name, shiftArea(area, shift) ?? area);
    }
    if (shift.kind !== "sheet" || !shift.name) return;
    const { sheet: old, name } = shift;
    this.update({ sheets: this.room.sheets.map((s) => (s.name === old ? { ...s, name } : s)) });
  }
}

function withEdit(run: wire.Run, { run: id, version }: wire.EditApplied): wire.Run {
  return run.id === id ? { ...run, edits: [...run.edits, version] } : run;
}

/** In place of the item that has its `key`, or else at the end. */
function withOne<T>(items: readonly T[], item: T, key: keyof T): T[] {
  const at = items.findIndex((known) => known[key] === item[key]);
  return at < 0 ? [...items, item] : items.with(at, item);
}
