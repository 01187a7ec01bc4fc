import { messageOf } from "../api";
import type { RoomEvent } from "../protocol";
import { corner, keyOf, parseArea } from "../sheet/address";
import { shiftOf } from "../sheet/shift";
import type { Witness } from "../sync/session";
import type { Desk } from "./desk";

/** A quick wait would only flicker. */
const SHOWN_AFTER_MS = 300;
const PATIENCE_MS = 30_000;
const IGNORED = "What you pressed while waiting was ignored.";

/** Keeps what a person does in order: while one action waits for the server, later ones are held. */
export class Turns implements Witness {
  /** Whether the wait has gone on long enough to be shown. */
  isSlow = false;
  private readonly awaited = new Set<Promise<unknown>>();
  /** The sheet has changed too much for the held keys to mean what they did. */
  private isSpoilt = false;
  private held: (() => unknown)[] = [];

  constructor(private readonly desk: Desk) {
    desk.session.witnesses.add(this);
  }

  get isWaiting(): boolean {
    return this.awaited.size > 0;
  }

  /** Whether something has been held, which a later action must not overtake. */
  get isHolding(): boolean {
    return this.isWaiting && this.held.length > 0;
  }

  /** Do this now, or when its turn comes. */
  take(work: () => unknown): void {
    if (this.isWaiting) this.held.push(work);
    else work();
  }

  /** Hold later actions until this ends. They count on it, so if it fails they are dropped. */
  async wait(work: Promise<unknown>): Promise<void> {
    this.awaited.add(work);
    const timers = [
      setTimeout(() => this.show(true), SHOWN_AFTER_MS),
      setTimeout(() => this.giveUp(), PATIENCE_MS),
    ];
    try {
      await work;
    } catch (error) {
      if (!this.awaited.has(work) || this.held.splice(0).length === 0) throw error;
      throw new Error(`${messageOf(error)} ${IGNORED}`, { cause: error });
    } finally {
      timers.forEach(clearTimeout);
      this.awaited.delete(work);
      if (this.isSpoilt && !this.isWaiting) this.giveUp(`The sheet changed. ${IGNORED}`);
      while (!this.isWaiting && this.held.length > 0) this.desk.attempt(this.held.shift()!);
      if (!this.isWaiting) this.end();
    }
  }

  /** Stop waiting, and drop what is held. */
  giveUp(notice = IGNORED): void {
    this.awaited.clear();
    if (this.held.splice(0).length > 0) this.desk.tell(notice);
    this.end();
  }

  /** What is held was pressed before this edit was seen, so it must not silently replace it. */
  saw(event: RoomEvent): void {
    const { replica, view, writer } = this.desk.joined;
    if (!this.isHolding || event.type !== "edit_applied") return;
    if (event.author.name === replica.you.name) return;
    const moves = event.operations.some((each) => each.type === "move_cells" || shiftOf(each));
    this.isSpoilt ||= moves || !event.changes;
    for (const { cell } of event.changes ?? []) {
      const area = view.fromSaved(parseArea(cell));
      if (area) writer.unseen.add(keyOf(corner(area)));
    }
  }

  missed(): void {
    this.isSpoilt ||= this.isHolding;
  }

  private end(): void {
    this.desk.joined.writer.unseen.clear();
    this.isSpoilt = false;
    if (this.isSlow) this.show(false);
  }

  private show(isSlow: boolean): void {
    this.isSlow = isSlow && this.isWaiting;
    this.desk.session.changed();
  }
}
