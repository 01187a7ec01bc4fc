import type { Applied, Command, Proposed } from "../protocol";
import { formatArea, keyOf, parseArea, parsePlace, union, type Area } from "../sheet/address";
import type { Shift } from "../sheet/shift";
import { Entry, type Stored, type Trouble } from "./entry";
import type { Ports } from "./ports";
import type { Shelf } from "./shelf";

const READ_RETRY_MS = 2_000;
const SAVED_KEPT = 50;
const SAVED_MAX_CELLS = 200;
const LOST: Trouble = {
  reason: "lost",
  message: "The room was restored to an earlier state, which does not have this edit.",
  cells: [],
};
const UNCONFIRMED: Trouble = {
  reason: "history_changed",
  message: "The room was restored to an earlier state before this was saved.",
  cells: [],
};

type Saved = Readonly<{ version: number; stored: Stored }>;

interface Owner {
  send(command: Command): void;
  changed(): void;
}

/** Our commands, from the moment they are made until they are saved or their writer drops them. */
export class Outbox {
  /** Without a receipt, oldest first. */
  pending: readonly Entry[];
  /** Refused, and kept for their writer to decide. */
  kept: readonly Entry[];
  online = false;
  private readonly unstored = new Set<string>();
  private readonly sent = new Set<string>();
  private readonly entries: Shelf<Stored>;
  private readonly saved: Shelf<Saved[]>;
  private reading = false;
  private order = 0;

  constructor(
    private readonly ports: Ports,
    shelf: Shelf<unknown>,
    private readonly owner: Owner,
  ) {
    // A key for each command, so that two tabs cannot overwrite each other's.
    this.entries = shelf.section("command");
    this.saved = shelf.section("saved");
    const stored = this.entries.all().sort((a, b) => a.order - b.order);
    const found = stored.map((one) => new Entry(one));
    this.pending = found.filter((entry) => !entry.stored.trouble);
    this.kept = found.filter((entry) => entry.stored.trouble);
    this.order = stored.at(-1)?.order ?? 0;
  }

  /** Whether closing the page now would lose something. */
  get isFragile(): boolean {
    return this.unstored.size > 0;
  }

  add(stored: Omit<Stored, "order">): Entry {
    this.order = Math.max(this.order + 1, this.ports.clock.now());
    const entry = new Entry({ ...stored, order: this.order });
    this.pending = [...this.pending, entry];
    this.store(entry);
    this.flush();
    return entry;
  }

  /** On coming online, whatever has no receipt is sent again, unchanged and in order. */
  setOnline(online: boolean): void {
    this.online = online;
    this.sent.clear();
    this.flush();
  }

  /** A snapshot does not say what moved, so nothing made before it is known to be in its place. */
  loseTrack(historyChanged: boolean): void {
    for (const entry of [...this.pending, ...this.kept]) entry.followed = false;
    // A row of ours that was drawn twice would send what is typed below it to the wrong row.
    if (this.pending.some((entry) => entry.lines && !entry.landed)) {
      for (const entry of this.pending) [entry.adrift, entry.lines] = [true, undefined];
    }
    if (historyChanged) this.pending.forEach((entry) => this.keep(entry, UNCONFIRMED));
    // If the log cannot be read now, the next snapshot looks again.
    this.findLost().catch(() => undefined);
  }

  /** Follow a shift in the room. Returns it as it reads on the screen, past our own. */
  follow(shift: Shift): Shift {
    return this.pending.reduce((next, entry) => (entry.landed ? next : entry.follow(next)), shift);
  }

  settle(receipt: Applied | Proposed): void {
    const entry = this.find(receipt.op_id);
    if (!entry) return;
    this.forget(entry);
    if (entry.changes.length === 0 || entry.changes.length > SAVED_MAX_CELLS) return;
    const saved = [...(this.saved.get() ?? []), { version: receipt.version, stored: entry.stored }];
    this.saved.put(saved.slice(-SAVED_KEPT));
  }

  find(id: string): Entry | undefined {
    return this.pending.find((entry) => entry.id === id);
  }

  keep(entry: Entry, trouble: Trouble): void {
    const stopped = trouble.cells.map(({ cell, expected }) => {
      if (entry.changes.length === 1) return 0;
      const index = entry.indexAt(parsePlace(cell));
      return entry.followed || entry.changes[index]?.base_version === expected ? index : -1;
    });
    // A second try builds on what applied, not on a command that was itself refused.
    const { command } = entry.stored;
    const refused = this.kept.find((other) => other.id === command.after);
    const after = refused ? refused.stored.command.after : command.after;
    entry.stored = { ...entry.stored, command: { ...command, after }, trouble, stopped };
    this.pending = this.pending.filter((other) => other !== entry);
    this.kept = [...this.kept, entry];
    this.store(entry);
  }

  /** Change what a kept command will build on when it is tried again. */
  putAfter(entry: Entry, after: string | undefined): void {
    entry.stored = { ...entry.stored, command: { ...entry.stored.command, after } };
    this.store(entry);
  }

  forget(entry: Entry): void {
    this.pending = this.pending.filter((other) => other !== entry);
    this.kept = this.kept.filter((other) => other !== entry);
    this.sent.delete(entry.id);
    this.unstored.delete(entry.id);
    this.entries.remove(entry.id);
  }

  private store(entry: Entry): void {
    if (this.entries.put(entry.stored, entry.id)) this.unstored.delete(entry.id);
    else this.unstored.add(entry.id);
  }

  private flush(): void {
    for (const entry of this.pending) {
      if (!this.online || this.reading) return;
      if (entry.stored.unread) return void this.readVersions(entry);
      if (!this.sent.has(entry.id)) this.owner.send(entry.stored.command);
      this.sent.add(entry.id);
    }
  }

  private async readVersions(entry: Entry): Promise<void> {
    this.reading = true;
    try {
      entry.stored = await withVersions(entry.stored, this.ports);
      if (this.find(entry.id)) this.store(entry);
    } catch (error) {
      if (isFinal(error)) this.keep(entry, { ...UNCONFIRMED, message: error.message });
      else await new Promise<void>((resume) => this.ports.clock.after(READ_RETRY_MS, resume));
    }
    this.reading = false;
    this.flush();
    this.owner.changed();
  }

  /** A restore cuts the log's end, so look back only until one of our edits is still there. */
  private async findLost(): Promise<void> {
    const lost: Saved[] = [];
    for (const saved of (this.saved.get() ?? []).toReversed()) {
      const [event] = (await this.ports.reader.events(saved.version - 1, 1)).events;
      if (event?.type === "edit_applied" && event.op_id === saved.stored.command.op_id) break;
      lost.unshift(saved);
    }
    const isLost = (one: Saved) => lost.some(({ stored }) => stored.order === one.stored.order);
    const saved = this.saved.get() ?? [];
    if (!saved.some(isLost)) return;
    this.saved.put(saved.filter((one) => !isLost(one)));
    for (const { stored } of saved.filter(isLost)) this.keep(new Entry(stored), LOST);
    this.kept = this.kept.toSorted((a, b) => a.stored.order - b.stored.order);
    this.owner.changed();
  }
}

function isFinal(error: unknown): error is Error {
  return error instanceof Error && "isFinal" in error && error.isFinal === true;
}

/** Read the versions that were not loaded, as they stood when the person acted. */
async function withVersions(stored: Stored, { reader }: Ports): Promise<Stored> {
  const { command, unread = [] } = stored;
  if (command.type !== "edit") return stored;
  const areas = new Map<string, Area>();
  for (const area of unread.map(([, cell]) => parseArea(cell))) {
    areas.set(area.sheet, union(area, areas.get(area.sheet) ?? area));
  }
  const reads = [...areas.values()].map((area) => reader.cells(formatArea(area), command.as_of));
  const cells = (await Promise.all(reads)).flatMap((read) => read.cells);
  const versions = new Map(cells.map(({ cell, version }) => [keyOf(parsePlace(cell)), version]));
  const bases = new Map(unread.map(([i, cell]) => [i, versions.get(keyOf(parsePlace(cell))) ?? 0]));
  const changes = command.changes.map((change, i) => ({
    ...change,
    base_version: bases.get(i) ?? change.base_version,
  }));
  return { ...stored, command: { ...command, changes }, unread: undefined };
}
