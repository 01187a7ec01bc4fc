/** What a proposal's card holds, in the chat and in the queue alike. */

import type { Desk } from "../desk/desk";
import { Quotes } from "../documents/Quotes";
import { proposedArea } from "../grid/ProposalMarks";
import type { Proposal } from "../protocol";
import { Person } from "../room/Person";
import { isPhone } from "../room/phone";
import { formatFrom, parseArea } from "../sheet/address";
import { counted } from "../words";

export const RESULTS_SHOWN = 2;

interface Props {
  desk: Desk;
  proposal: Proposal;
}

export function Heading({ desk, proposal }: Props) {
  const { author, asked_by, reason, operations, truncated } = proposal;
  return (
    <>
      <header>
        <Person who={author} members={desk.joined.replica.room.members} />
        {asked_by && <small>for {asked_by.name}</small>}
      </header>
      {reason && <p dir="auto">{reason}</p>}
      {(truncated || operations.some(({ type }) => type !== "write_cells")) && (
        <ol>
          {operations.map(({ summary }, i) => (
            <li key={i}>{summary}</li>
          ))}
        </ol>
      )}
    </>
  );
}

export function Sources({ desk, proposal }: Props) {
  return (
    <>
      <Quotes desk={desk} citations={proposal.evidence} />
      {proposal.truncated && <small>Only the first cells are listed.</small>}
    </>
  );
}

export function ReadBlocks({ desk, proposal: { blocks } }: Props) {
  if (blocks.length === 0) return null;
  return (
    <button className="address plain" onClick={() => desk.showTab("notebook", blocks[0]?.id)}>
      Read {counted(blocks.length, "block")}
    </button>
  );
}

interface AddressProps {
  desk: Desk;
  /** The cell is addressed as the sheet would stand after these. */
  within: Pick<Proposal, "operations">;
  cell: string;
}

export function Address({ desk, within, cell }: AddressProps) {
  const show = () => {
    const here = proposedArea(desk, within, cell);
    if (!here) return desk.tell(`${cell} is not in the workbook until this is approved.`);
    desk.goTo(here);
    if (isPhone()) desk.showTab(undefined);
  };
  return (
    <button className="address" data-key="g" onClick={show}>
      {formatFrom(desk.sheet.name, parseArea(cell))}
    </button>
  );
}
