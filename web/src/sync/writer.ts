import { ADDRESSED, COMMAND_MAX_BYTES, EDIT_MAX_CELLS, REASONED, type Command } from "../protocol";
import { formatPlace, keyOf, type Place } from "../sheet/address";
import type { CellChange, Entry, Stored } from "./entry";
import type { Outbox } from "./outbox";
import type { Ports } from "./ports";
import type { Basis, View } from "./view";

type Without<T, K extends PropertyKey> = T extends unknown ? Omit<T, K> : never;

export type Input = Without<CellChange, "cell" | "base_version">;
export type Request = Without<Exclude<Command, { type: "edit" }>, "op_id" | keyof Basis>;

/** `base` is the version that the person saw, or the cell whose version must be read. */
export type Write = Readonly<{ place: Place; input: Input; base: number | Place }>;

export const typedInput = (typed: string): Input => (typed === "" ? { value: null } : { typed });

/** Refuse an edit before it is built, since building it is what would take the time. */
export function checkCellCount(count: number): void {
  if (count <= EDIT_MAX_CELLS) return;
  const [asked, most] = [count, EDIT_MAX_CELLS].map((n) => n.toLocaleString("en"));
  throw new Error(`That would change ${asked} cells. One edit can change at most ${most}.`);
}

/** Turns what a person does into commands. */
export class Writer {
  /** What to send in a request's place, if anything. */
  sift = (request: Request): Request[] => [request];
  /** Goes with each change to the workbook that has no reason of its own. */
  reason: string | undefined;
  /** By key, cells that were written after the person acted. A write to one is made to conflict. */
  readonly unseen = new Set<number>();

  constructor(
    private readonly ports: Ports,
    private readonly view: View,
    private readonly outbox: Outbox,
    private readonly done: (entry?: Entry) => void,
  ) {}

  /** What a write here would be based on at this moment. */
  baseOf(place: Place): Write["base"] {
    if (this.unseen.has(keyOf(place))) return 0;
    // Offline, a cell that is not loaded looks empty and stays so. The write takes it to be empty.
    const toRead = this.outbox.online ? this.view.savedPlace(place) : undefined;
    return this.view.version(place) ?? toRead ?? 0;
  }

  edit(writes: readonly Write[], basis: Basis, reason = this.reason): void {
    if (writes.length === 0) return;
    checkCellCount(writes.length);
    const changes = writes.map(({ place, input, base }) => ({
      ...input,
      cell: formatPlace(place),
      base_version: typeof base === "number" && !this.unseen.has(keyOf(place)) ? base : 0,
    }));
    const unread = writes.flatMap<[number, string]>(({ base }, i) =>
      typeof base === "number" ? [] : [[i, formatPlace(base)]],
    );
    const command: Command = { type: "edit", op_id: this.ports.newId(), ...basis, changes, reason };
    // The server hangs up on a longer message, and it would be resent for ever.
    if (new TextEncoder().encode(JSON.stringify(command)).length > COMMAND_MAX_BYTES) {
      throw new Error(`One edit can hold at most ${COMMAND_MAX_BYTES / 1e6} MB.`);
    }
    this.add({ command, unread: unread.length > 0 ? unread : undefined });
  }

  /** Returns whether anything was sent. */
  request(request: Request, basis = this.view.basis): boolean {
    const quoted = ADDRESSED.includes(request.type) ? basis : { history: basis.history };
    const sifted = this.sift(this.reasoned(request));
    for (const each of sifted) {
      this.add({ command: { ...each, ...quoted, op_id: this.ports.newId() } as Command });
    }
    return sifted.length > 0;
  }

  /** Send a refused command again, still based on what its writer saw. */
  retry(entry: Entry, changes = entry.changes): void {
    const { command, unread } = entry.stored;
    const again = { ...command, op_id: this.ports.newId() };
    if (again.type === "edit") again.changes = [...changes];
    if (again.type !== "edit" || changes.length > 0) {
      const added = this.outbox.add({ command: again, unread });
      added.takePlaces(entry);
    }
    this.discard(entry);
  }

  /** Write over exactly the versions that the refusal showed. A newer one is a new conflict. */
  useMine(entry: Entry): void {
    const { trouble, stopped = [] } = entry.stored;
    const seen = new Map(stopped.map((index, i) => [index, trouble?.cells[i]?.actual]));
    const rebase = (change: CellChange, i: number) => ({
      ...change,
      base_version: seen.get(i) ?? change.base_version,
    });
    this.retry(entry, entry.changes.map(rebase));
  }

  /** Leave the cells that stopped an edit, and send the rest of it. */
  keepTheirs(entry: Entry): void {
    const stopped = new Set(entry.stored.stopped);
    this.retry(
      entry,
      entry.changes.filter((_, i) => !stopped.has(i)),
    );
  }

  /** Make an edit from a lost history anew, over what its cells hold now. */
  reapply(entry: Entry): void {
    const writes = entry.changes.flatMap((input, i) => {
      const place = entry.places[i];
      return place ? [{ place, input, base: this.baseOf(place) }] : [];
    });
    const { command } = entry.stored;
    this.edit(writes, this.view.basis, (command.type === "edit" && command.reason) || undefined);
    this.discard(entry);
  }

  discard(entry: Entry): void {
    this.outbox.forget(entry);
    this.done();
  }

  private reasoned(request: Request): Request {
    const hasOwn = "reason" in request && request.reason;
    const takesIt = this.reason && !hasOwn && REASONED.includes(request.type);
    return takesIt ? ({ ...request, reason: this.reason } as Request) : request;
  }

  private add(stored: Omit<Stored, "order">): void {
    this.done(this.outbox.add(stored));
  }
}
