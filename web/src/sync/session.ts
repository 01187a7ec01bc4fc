import type * as wire from "../protocol";
import { COLUMNS_MAX, ROWS_MAX, WATCHED_RANGES_MAX } from "../protocol";
import { formatArea, type Area } from "../sheet/address";
import { reverse, type Shift } from "../sheet/shift";
import type { Entry, Trouble } from "./entry";
import { Link } from "./link";
import { isNotebookEdit, Manuscript } from "./manuscript";
import { Notes } from "./notes";
import { Outbox } from "./outbox";
import type { Ports } from "./ports";
import { Replica } from "./replica";
import { Resender } from "./resender";
import { Shelf } from "./shelf";
import { View } from "./view";
import { Writer } from "./writer";

/** How far beyond the view cells are loaded. More are asked for once half of that is used up. */
const MARGIN = { rows: 100, columns: 20 };
const CLOSING = ["unauthorized", "not_found", "room_deleted"];

export type Saving = "saved" | "saving" | "offline" | "store_failing";

/** Something that points at cells on the screen, and so must move when they do. */
export interface Follower {
  /** `own`: the person asked for this one. */
  shifted(shift: Shift, own: boolean): void;
  /** The screen has settled after one or more shifts. */
  settled(): void;
  /** A snapshot came: anything may have moved. */
  lostTrack(): void;
}

/** Is told of each event and receipt, once the replica has the event. */
export interface Witness {
  saw(event: wire.RoomEvent): void;
  answered?(receipt: wire.Answer["receipt"]): void;
  /** A snapshot came in place of events. */
  missed(): void;
}

/** What exists once the room has answered. */
export type Joined = Readonly<{
  replica: Replica;
  outbox: Outbox;
  view: View;
  writer: Writer;
  notes: Notes;
  manuscript: Manuscript;
  /** This person's own storage in this room. */
  shelf: Shelf<unknown>;
}>;

/** One person's connection to one room. */
export class Session {
  joined: Joined | undefined;
  follower: Follower | undefined;
  readonly witnesses = new Set<Witness>();
  /** The server's last complaint that was not about a command. */
  problem: wire.Problem | undefined;
  /** Rises with every change, for whoever draws this. */
  revision = 0;
  private resender: Resender | undefined;
  private live = false;
  private canSave = true;
  /** The results on show may be those of an earlier version. */
  isCalculating = false;
  private wanted: readonly Area[] = [];
  /** The ranges of the watch that awaits its answer, and of the last if that was too large. */
  private watching: string | undefined;
  private refused: string | undefined;
  private selection: string | null = null;
  private readonly link: Link;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly ports: Ports,
    private readonly room: string,
    token: string,
  ) {
    this.link = new Link(ports, {
      hello: () => {
        const watch = this.around(1).map(formatArea);
        const history = this.joined?.replica.room.history;
        this.watching = watch.join();
        return { type: "hello", token, watch, history };
      },
      received: (frames) => this.received(frames),
      lost: () => {
        this.setLive(false);
        this.changed();
      },
    });
  }

  get saving(): Saving {
    if (!this.live) return "offline";
    if (!this.canSave) return "store_failing";
    const { outbox, manuscript } = this.joined ?? {};
    return outbox?.pending.length || manuscript?.waiting ? "saving" : "saved";
  }

  /** Whether cells on the screen are not loaded, and cannot be until the connection is back. */
  get isBlind(): boolean {
    return !this.live && this.needed().some((area) => !this.joined?.replica.cache.shows(area));
  }

  /** Whether the server has turned this person away for good. */
  get isShutOut(): boolean {
    return CLOSING.includes(this.problem?.error ?? "");
  }

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  changed(): void {
    this.revision += 1;
    this.listeners.forEach((listener) => listener());
  }

  wake(): void {
    if (!this.isShutOut) this.link.wake();
  }

  leave(): void {
    this.link.leave();
  }

  dismissProblem(): void {
    this.problem = undefined;
    this.changed();
  }

  /** Keep these areas of the screen loaded. */
  watch(areas: readonly Area[]): void {
    const wasBlind = this.isBlind;
    this.wanted = areas;
    if (this.isBlind !== wasBlind) this.changed();
    this.load();
  }

  /** Ask for the watched cells again. */
  refresh(): void {
    if (this.joined && this.live) this.joined.replica.cache.stale = true;
    this.load();
  }

  select(area: Area): void {
    const saved = this.joined?.view.toSaved(area);
    const range = saved ? formatArea(saved) : null;
    if (range !== this.selection && this.live) this.link.send({ type: "select", range });
    this.selection = range;
  }

  private needed(): Area[] {
    const { view, replica } = this.joined ?? {};
    const exists = (area: Area) => replica?.room.sheets.some(({ name }) => name === area.sheet);
    return this.wanted.filter(exists).flatMap((area) => view?.toSaved(area) ?? []);
  }

  private around(margins: number): Area[] {
    return this.needed().map((area) => withMargins(area, margins));
  }

  /** One request at a time, so that fast scrolling asks only for where it ends. */
  private load(): void {
    const cache = this.joined?.replica.cache;
    if (!cache || !this.live || this.watching) return;
    if (cache.lacking(this.around(0.5)).length === 0) return;
    const [all, lacking] = [this.around(1), cache.lacking(this.around(1))];
    const ranges = (lacking.length <= WATCHED_RANGES_MAX ? lacking : all).map(formatArea);
    if (ranges.join() === this.refused) return;
    this.watching = ranges.join();
    this.link.send({ type: "watch", ranges });
  }

  private setLive(live: boolean): void {
    if (live === this.live) return;
    this.live = live;
    this.joined?.outbox.setOnline(live);
    if (!live || !this.joined) return;
    this.problem = undefined;
    // Results and selections that changed while we were away are not replayed.
    this.joined.replica.cache.stale = true;
    this.joined.replica.selections.clear();
    this.link.settle();
    if (this.selection) this.link.send({ type: "select", range: this.selection });
  }

  private received(frames: readonly wire.ServerFrame[]): void {
    for (const frame of frames) {
      if (frame.type === "error") this.complain(frame);
      else if (frame.type === "snapshot") this.restart(frame);
      else if (!this.joined) continue;
      else if (frame.type !== "events") this.take(frame, this.joined);
      else if (!this.advance(frame, this.joined)) return this.link.drop();
    }
    this.load();
    this.changed();
  }

  private restart(snapshot: wire.Snapshot): void {
    this.joined ??= this.join(snapshot);
    this.joined.replica.reset(snapshot);
    this.joined.outbox.loseTrack(snapshot.history_changed);
    if (snapshot.history_changed) {
      this.joined.notes.loseHistory();
      this.joined.manuscript.loseHistory();
    }
    this.follower?.lostTrack();
    this.witnesses.forEach((witness) => witness.missed());
    this.watching = undefined;
    this.setLive(true);
  }

  private join(snapshot: wire.Snapshot): Joined {
    const prefix = `sheetroom/${this.room}/${encodeURIComponent(snapshot.you.name)}/`;
    const shelf = new Shelf(this.ports.storage, prefix);
    const replica = new Replica(snapshot);
    const outbox = new Outbox(this.ports, shelf, {
      send: (command) => this.link.send(command),
      changed: () => this.changed(),
    });
    const view = new View(replica, outbox, this.ports.reader);
    const writer = new Writer(this.ports, view, outbox, (entry) => {
      if (entry?.lines) this.moveScreen([entry.lines], true);
      this.changed();
    });
    this.resender = new Resender(outbox, writer);
    const manuscript = new Manuscript(this.ports, replica, outbox, shelf, {
      isLive: () => this.live,
      changed: () => this.changed(),
    });
    return { replica, outbox, view, writer, shelf, manuscript, notes: new Notes() };
  }

  /** False on a gap, which a new connection fills. */
  private advance(frame: wire.Events, { replica, outbox, notes }: Joined): boolean {
    const events = frame.events.filter(({ version }) => version > replica.room.version);
    if (events.some(({ version }, i) => version !== replica.room.version + 1 + i)) return false;
    if (frame.version > replica.room.version + events.length) return false;
    const moves: Shift[] = [];
    for (const event of events) {
      const isOurs = event.type === "edit_applied" && event.author.name === replica.you.name;
      const entry = isOurs ? outbox.find(event.op_id) : undefined;
      const shifts = replica.apply(event);
      notes.take(event);
      this.witnesses.forEach((witness) => witness.saw(event));
      if (entry) entry.landed = true;
      // Our own lines moved the screen when they were asked for.
      if (!entry?.lines) moves.push(...shifts.map((shift) => outbox.follow(shift)));
    }
    if (frame.version === replica.room.version) replica.update({ history: frame.history });
    this.moveScreen(moves, false);
    this.setLive(true);
    return true;
  }

  private moveScreen(shifts: readonly Shift[], own: boolean): void {
    for (const shift of shifts) {
      this.joined?.outbox.kept.forEach((entry) => entry.follow(shift));
      this.follower?.shifted(shift, own);
    }
    if (shifts.length > 0) this.follower?.settled();
  }

  private take(frame: Update, { replica, outbox }: Joined): void {
    switch (frame.type) {
      case "watched":
        this.watching = this.refused = undefined;
        return replica.cache.load(frame, this.around(0.5));
      case "values":
        replica.cache.stale ||= frame.results === null;
        return frame.results?.forEach((result) => replica.cache.setResult(result));
      case "receipt":
        this.witnesses.forEach((witness) => witness.answered?.(frame.receipt));
        if (frame.receipt.ok) return this.accept(frame.receipt);
        return this.refuse(outbox.find(frame.receipt.op_id), frame.receipt);
      case "sheets":
        return replica.update({ sheets: frame.sheets, names: frame.names });
      case "locks":
        return replica.update({ locks: frame.locks });
      case "proposals":
        return void (replica.proposals = frame.proposals);
      case "presence":
        return void (replica.present = frame.present);
      case "attendance":
        return replica.attend(frame);
      case "selections":
        return replica.select(frame.selections);
      case "draft":
        return void replica.drafts.set(frame.run, frame.text);
      case "progress":
        return void replica.progress.set(frame.name, frame);
      case "status":
        this.isCalculating = frame.calculating;
        return void (this.canSave = frame.can_save);
    }
  }

  private accept(receipt: wire.Applied | wire.Proposed): void {
    const entry = this.joined?.outbox.find(receipt.op_id);
    this.joined?.outbox.settle(receipt);
    if (entry && isNotebookEdit(entry)) this.joined?.manuscript.accepted(entry, receipt.version);
  }

  private refuse(entry: Entry | undefined, trouble: Trouble): void {
    if (!entry) return;
    const named = entry.stored.command.after ?? undefined;
    this.joined?.outbox.keep(entry, trouble);
    if (isNotebookEdit(entry)) return this.joined?.manuscript.rejected(entry);
    if (entry.lines) this.moveScreen([reverse(entry.lines)], true);
    this.resender?.refused(entry, named);
  }

  private complain(problem: wire.Problem): void {
    const entry = this.joined?.outbox.find(problem.op_id ?? "");
    if (entry)
      return this.refuse(entry, { reason: "invalid", message: problem.message, cells: [] });
    if (problem.error === "over_limit") [this.refused, this.watching] = [this.watching, undefined];
    this.problem = problem;
    if (this.isShutOut) this.link.leave();
  }
}

type Update = Exclude<wire.ServerFrame, wire.Snapshot | wire.Events | wire.Problem>;

function withMargins({ sheet, top, left, bottom, right }: Area, margins: number): Area {
  const [rows, columns] = [MARGIN.rows * margins, MARGIN.columns * margins];
  return {
    sheet,
    top: Math.max(top - rows, 1),
    left: Math.max(left - columns, 1),
    bottom: Math.min(bottom + rows, ROWS_MAX),
    right: Math.min(right + columns, COLUMNS_MAX),
  };
}
