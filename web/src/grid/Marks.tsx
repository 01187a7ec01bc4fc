import { memo } from "react";

import { CommentMarks } from "../comments/CommentMarks";
import type { Desk } from "../desk/desk";
import { ReferenceMarks } from "../formula/FormulaField";
import { Icon } from "../Icon";
import type { Author, Member } from "../protocol";
import { colourOf } from "../room/Person";
import { formatArea, size, span, type Area } from "../sheet/address";
import { TieMarks } from "../ties/TieMarks";
import { named } from "../words";
import type { Rect } from "./geometry";
import { Mark, type Locate } from "./Mark";
import { ProposalMarks } from "./ProposalMarks";

/** All that is drawn over the cells: locks, ties, proposals, refusals and everyone's selection. */
export function Marks({ desk, locate }: { desk: Desk; locate: Locate }) {
  const { replica, view, outbox } = desk.joined;
  const { members } = replica.room;
  const { cursor, ranges, editor } = desk;
  const others = replica.present.filter(({ name }) => name !== replica.you.name);
  const refused = outbox.kept.flatMap(({ id, places, stored }) =>
    (stored.stopped?.length ? stored.stopped : [0]).map((i) => ({ key: id + i, at: places[i] })),
  );
  const isPointing = editor.draft?.pointingAfter !== undefined;
  const note = view.cell(cursor.active)?.note;
  return (
    <>
      {desk.locks.map(({ lock, area }, i) => (
        <Mark key={i} kind="lock" rect={locate(area)} colour={colourOf(lock.holder, members)}>
          <span className="tag">
            <Icon name="lock" /> {named(lock.holder)}
          </span>
        </Mark>
      ))}
      {others.map((person) => {
        const saved = replica.selections.get(person.name);
        const area = saved && view.fromSaved(saved);
        const rect = area && locate(area);
        return (
          rect && (
            <Peer key={person.name} person={person} members={members} area={saved} {...rect} />
          )
        );
      })}
      <CommentMarks desk={desk} locate={locate} />
      <TieMarks desk={desk} locate={locate} />
      {replica.proposals.map((proposal) => (
        <ProposalMarks key={proposal.id} desk={desk} proposal={proposal} locate={locate} />
      ))}
      {refused.map(({ key, at }) => (
        <Mark key={key} kind="refused" rect={at && locate(span(at))} />
      ))}
      <ReferenceMarks desk={desk} locate={locate} />
      {ranges.clip?.area && <Mark kind="clip" rect={locate(ranges.clip.area)} />}
      {size(cursor.area) > 1 && (
        <Mark kind={isPointing ? "clip" : "range"} rect={locate(cursor.area)} />
      )}
      <Mark kind={isPointing ? "clip" : "active"} rect={locate(span(cursor.active))}>
        {note && !editor.draft && (
          <p className="cell-note" role="note">
            {note}
          </p>
        )}
      </Mark>
    </>
  );
}

type PeerProps = Rect & { person: Author; members: readonly Member[]; area: Area };

/** Of many people's selections, few move from one render to the next. */
const Peer = memo(function Peer({ person, members, area, ...rect }: PeerProps) {
  return (
    <Mark kind="peer" rect={rect} colour={colourOf(person, members)}>
      <span key={formatArea(area)} className="tag">
        {person.kind === "agent" && <Icon name="agent" />} {person.name}
      </span>
    </Mark>
  );
});
