import type { RoomEvent } from "../protocol";
import { inDollars, isOutsideAgent, named } from "../words";
import { decisionOf } from "./runs";

export type Note = Readonly<{ version: number; at: string; note: string }>;

/** What people have done that the sheet does not show, as seen since the page was opened. */
export class Notes {
  all: readonly Note[] = [];

  take(event: RoomEvent): void {
    if (event.type === "hidden") return;
    const { version, at, author } = event;
    const add = (note: string) => (this.all = [...this.all, { version, at, note }]);
    const decided = decisionOf(event);
    if (decided && decided.status !== "withdrawn") {
      const { by, status, in_part, reason } = decided;
      const what = in_part ? "part of a proposal" : "a proposal";
      add(`${by.name} ${status} ${what}${reason ? `: “${reason}”` : ""}`);
    }
    const told = aboutAgents(event);
    if (told) add(told);
    if (event.type !== "edit_applied") return;
    // Everyone is told when a run or a whole version is taken back, but not of each Ctrl+Z.
    const { reverts } = event;
    if (reverts?.run || reverts?.how === "restore") return void add(reverts.summary);
    // A first import takes the place of the blank sheet that the room was made with.
    if (!event.proposal && event.operations.some(({ type }) => type === "add_sheet")) return;
    for (const { type, summary } of event.operations) {
      if (type.startsWith("delete_"))
        add(summary.replace(/^\w+/, () => `${named(author)} deleted`));
    }
  }

  /** The log was cut, so none of this may have happened. */
  loseHistory(): void {
    this.all = [];
  }
}

function aboutAgents(event: Exclude<RoomEvent, { type: "hidden" }>): string | undefined {
  // An event of a newer server may have no author.
  const who = event.author?.name;
  switch (event.type) {
    case "review_set":
      return `${who} turned review of agent edits ${event.on ? "on" : "off"}`;
    case "recheck_set":
      return `${who} turned checking on new documents ${event.on ? "on" : "off"}`;
    case "spending_cap_set":
      if (event.dollars === null) return `${who} removed the spending cap`;
      return `${who} capped the room’s spending at ${inDollars(event.dollars)}`;
    case "participant_joined":
      return isOutsideAgent(event.member) ? `${named(event.member)} was added` : undefined;
    case "participant_removed":
      return `${who} removed ${named(event.member)}`;
    case "checkpoint_named":
      return `${who} named version ${event.checkpoint} “${event.name}”`;
    case "role_set":
      return `${who} made ${event.member.name} a ${event.member.role}`;
    case "invites_revoked":
      return `${who} changed the invite links`;
    case "stage_set":
      return event.stage === "ended"
        ? `${who} ended the room`
        : `${who} made the room ${event.stage === "live" ? "live" : "a draft"}`;
    case "run_continued":
      return `${who} continued a run`;
    default:
      return undefined;
  }
}
