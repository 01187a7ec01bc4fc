import type { Desk } from "../desk/desk";
import type { Cursor } from "../desk/cursor";
import type { EditApplied, RoomEvent } from "../protocol";
import { holds, parseArea, union } from "../sheet/address";
import type { Witness } from "../sync/session";
import type { Basis } from "../sync/view";
import { Undoer, type Direction } from "./undoer";

/** A version, with its checkpoint's name if it has one. */
export type Moment = Readonly<{ version: number; name?: string }>;
export type Pair = Readonly<{ before: Moment; after?: Moment }>;
/** `basis` is what the person saw when they asked, so that anything written since conflicts. */
export type Restoring = Readonly<{ to: Moment; range?: string; basis: Basis }>;

export const called = ({ version, name }: Moment) => (name ? `“${name}”` : `version ${version}`);

/** What a person is doing with the room's past: undoing, viewing, comparing or restoring. */
export class Past implements Witness {
  readonly undoer: Undoer;
  /** The version that is shown in place of the live sheet. */
  viewing: Moment | undefined;
  comparing: Pair | undefined;
  restoring: Restoring | undefined;
  /** Rises when the checkpoints may have changed. */
  checkpoints = 0;
  /** Rises when events were missed or cells changed places, so that the feed is read anew. */
  epoch = 0;
  /** From when a result's move is explained, if not from just before its last. */
  since: Moment | undefined;
  /** Where the selection was when undo was asked for. */
  private askedFrom: Cursor | undefined;

  constructor(private readonly desk: Desk) {
    this.undoer = new Undoer(desk.session, desk.joined, (event) => this.reveal(event));
    desk.session.witnesses.add(this);
  }

  step(direction: Direction): void {
    this.desk.turns.take(() => {
      this.desk.editor.commit();
      this.askedFrom = this.desk.cursor;
      this.undoer.ask(direction);
    });
  }

  undoRun(run: string): void {
    this.undoer.dismiss();
    this.view(undefined);
    this.desk.joined.writer.request({ type: "undo", run });
  }

  view(moment: Moment | undefined): void {
    this.desk.editor.commit();
    this.viewing = moment;
    this.desk.session.changed();
  }

  compare(pair: Pair | undefined): void {
    this.comparing = pair;
    this.desk.session.changed();
  }

  explainSince(moment: Moment | undefined): void {
    this.since = moment;
    this.desk.session.changed();
  }

  askToRestore(to: Moment, range?: string, basis = this.desk.joined.view.basis): void {
    this.restoring = { to, range, basis };
    this.desk.session.changed();
  }

  decideRestore(isConfirmed: boolean): void {
    if (this.restoring && isConfirmed) {
      const { to, range, basis } = this.restoring;
      const reason = to.name && `Back to the checkpoint “${to.name}”`;
      this.desk.joined.writer.request(
        { type: "restore", version: to.version, range, reason },
        basis,
      );
      this.viewing = this.comparing = undefined;
    }
    this.restoring = undefined;
    this.desk.session.changed();
  }

  saw(event: RoomEvent): void {
    const { type } = event;
    const operations = event.type === "edit_applied" ? event.operations : [];
    if (operations.some((operation) => operation.type === "move_cells")) this.epoch += 1;
    if (type === "checkpoint_named" || type === "checkpoint_removed") this.checkpoints += 1;
  }

  /** The log may have been cut, and a version may mean something else now. */
  missed(): void {
    this.checkpoints += 1;
    this.epoch += 1;
    this.viewing = this.comparing = this.restoring = this.since = undefined;
  }

  /** As in Excel, go to what was undone, unless the person has moved on. */
  private reveal({ changes, operations }: EditApplied): void {
    const { desk } = this;
    if (!changes?.[0] || operations.some(({ type }) => type !== "write_cells")) return;
    if (desk.cursor !== this.askedFrom || desk.editor.draft) return;
    const first = parseArea(changes[0].cell);
    const areas = changes.map(({ cell }) => parseArea(cell));
    const whole = areas.filter(({ sheet }) => sheet === first.sheet).reduce(union, first);
    if (!holds(whole, desk.cursor.active)) desk.goTo(whole);
    this.askedFrom = desk.cursor;
  }
}
