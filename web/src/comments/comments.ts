import type { Desk } from "../desk/desk";
import { Fetched } from "../desk/fetched";
import type { RoomEvent, Thread } from "../protocol";
import { formatArea, holds, parseArea, span, type Area, type Place } from "../sheet/address";
import type { Witness } from "../sync/session";

/** With no area, its cell has been deleted. */
export type Placed = Readonly<{ thread: Thread; area: Area | undefined }>;

/** A comment that is being written, with the cell and the version at which it was begun. */
export type Draft = { readonly area: Area; readonly version: number; text: string };

/** The room's threads, where they are on the screen, and what this person is adding to them. */
export class Comments implements Witness {
  readonly fetched: Fetched<{ version: number; threads: Placed[] }>;
  /** Unsent replies, by thread. */
  readonly replies = new Map<number, string>();
  /** The draft whose field should take the keyboard. */
  private summoned: Draft | undefined;
  private drafts: Draft[] = [];
  private changes = 0;
  /** Whether the room may have a thread, so that edits and runs could change what is shown. */
  private wasTold = false;

  constructor(private readonly desk: Desk) {
    const read = async () => {
      const { version, threads } = await desk.api.comments();
      const place = (cell: string | null) => (cell ? parseArea(cell) : undefined);
      return { version, threads: threads.map((thread) => ({ thread, area: place(thread.cell) })) };
    };
    this.fetched = new Fetched(read, () => desk.session.changed());
    desk.session.witnesses.add(this);
  }

  get all(): Placed[] {
    const { version = 0, threads = [] } = this.fetched.value ?? {};
    const { view } = this.desk.joined;
    return threads.map(({ thread, area }) => ({
      thread,
      area: area && view.follow(area, version),
    }));
  }

  get open(): Placed[] {
    return this.all.filter(({ thread }) => !thread.resolved_by);
  }

  at(place: Place): Thread[] {
    return this.all.flatMap(({ thread, area }) => (area && holds(area, place) ? [thread] : []));
  }

  draftAt(place: Place): Draft | undefined {
    return this.drafts.find(({ area, version }) => {
      const now = this.desk.joined.view.follow(area, version);
      return now && holds(now, place);
    });
  }

  keepUp(): void {
    this.fetched.want(String(this.changes));
  }

  saw(event: RoomEvent): void {
    const isOfAThread = "thread" in event;
    this.wasTold ||= isOfAThread;
    const moves =
      event.type === "edit_applied" &&
      event.operations.some(({ type }) => type !== "write_cells" && type !== "format");
    const hasThreads = this.wasTold || this.fetched.value?.threads.length !== 0;
    if (isOfAThread || (hasThreads && (moves || event.type === "run_ended"))) this.changes += 1;
  }

  missed(): void {
    this.changes += 1;
  }

  /** Start a comment on the active cell, or go on with the one that was begun there. */
  begin(): void {
    const { cursor, joined } = this.desk;
    if (joined.replica.isReadOnly) return this.desk.showTab("history");
    const area = joined.view.toSaved(span(cursor.active));
    if (!area) throw new Error("Comment on this cell once its row or column is saved.");
    const draft = this.draftAt(cursor.active);
    this.summoned = draft ?? { area, version: joined.replica.room.version, text: "" };
    if (!draft) this.drafts.push(this.summoned);
    this.desk.showTab("history");
  }

  /** True once for each time that the draft was asked for. */
  claimKeyboard(draft: Draft): boolean {
    const isSummoned = this.summoned === draft;
    if (isSummoned) this.summoned = undefined;
    return isSummoned;
  }

  type(draft: Draft, text: string): void {
    draft.text = text;
  }

  drop(draft: Draft): void {
    this.drafts = this.drafts.filter((each) => each !== draft);
    this.desk.session.changed();
  }

  send(draft: Draft): void {
    const { writer, replica } = this.desk.joined;
    const basis = { as_of: draft.version, history: replica.room.history };
    writer.request({ type: "comment", cell: formatArea(draft.area), text: draft.text }, basis);
    this.drop(draft);
  }

  reply({ id }: Thread, text: string): void {
    this.replies.delete(id);
    this.desk.joined.writer.request({ type: "reply", thread: id, text });
  }

  /** Quotes the version that the thread was read at, so that nobody resolves a reply unseen. */
  settle({ id, resolved_by }: Thread): void {
    const { writer, replica } = this.desk.joined;
    const basis = { as_of: this.fetched.value?.version ?? 0, history: replica.room.history };
    writer.request({ type: resolved_by ? "reopen_thread" : "resolve_thread", thread: id }, basis);
  }
}
