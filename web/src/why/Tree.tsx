/** The inputs that changed, as a tree in which each formula opens on its own. */

import { useState, type KeyboardEvent, type MouseEvent } from "react";

import type { Desk } from "../desk/desk";
import { useRead } from "../desk/useRead";
import { Icon } from "../Icon";
import type { Cause, Why } from "../protocol";
import { Person, Time } from "../room/Person";
import { parseArea } from "../sheet/address";
import { counted } from "../words";
import { Attribution } from "./Attribution";
import { entered, Move } from "./Move";

/** A narrow branch opens unasked, so that whoever typed the figure is seen at once. */
const OPENS_UNASKED = { siblings: 2, depth: 4 };

const CAVEATS: Record<Why["caveats"][number], string> = {
  untraced:
    "It may read cells that no reference names, as INDIRECT and OFFSET do. Those are not listed.",
  volatile: "It uses the time or a random number, so it can move by itself.",
  reshaped: "Rows or columns were inserted or deleted in a range that it reads.",
  sorted: "Rows that it reads were sorted. Each figure is compared with what its own row had.",
  from_file: "It is not calculated here: it shows the value that the file had saved.",
};

export function Tree({ desk, why }: { desk: Desk; why: Why }) {
  const path = [why.cell.after?.cell ?? ""];
  return (
    <>
      {why.total > 0 && (
        <ul role="tree" aria-label="Inputs that changed" onKeyDown={walk}>
          <Inputs desk={desk} why={why} path={path} isFirst />
        </ul>
      )}
      <Caveats why={why} />
    </>
  );
}

function Caveats({ why }: { why: Why }) {
  const isBare = why.moved && !why.total && !why.cell.write && why.caveats.length === 0;
  return (
    <>
      {isBare && <p className="reason">No cell that it refers to has changed its value.</p>}
      {why.caveats.map((caveat) => (
        <p key={caveat} className="caution">
          {CAVEATS[caveat]}
        </p>
      ))}
    </>
  );
}

interface InputsProps {
  desk: Desk;
  why: Why;
  /** The cells from the root to the one whose inputs these are. */
  path: readonly string[];
  isFirst?: boolean;
}

function Inputs({ desk, why, path, isFirst }: InputsProps) {
  const [wantsMore, setWantsMore] = useState(false);
  const opens = why.total <= OPENS_UNASKED.siblings && path.length <= OPENS_UNASKED.depth;
  const more = (event: MouseEvent<HTMLElement>) => {
    event.stopPropagation();
    (event.currentTarget.previousElementSibling as HTMLElement | null)?.focus();
    setWantsMore(true);
  };
  return (
    <>
      {why.inputs.map((cause, i) => (
        <Node key={i} {...{ desk, why, path, cause, opens }} isFirst={isFirst && i === 0} />
      ))}
      {why.next &&
        (wantsMore ? (
          <Fetching desk={desk} why={why} path={path} start={why.next} />
        ) : (
          <li role="treeitem" className="why-more" tabIndex={-1} onClick={more}>
            Show more of the {counted(why.total, "input")}
          </li>
        ))}
    </>
  );
}

function Fetching({ desk, why: { since, until }, path, start }: InputsProps & { start: number }) {
  const { value, error } = useRead("", () =>
    desk.api.why({ cell: path.at(-1) ?? "", since, until, start }),
  );
  return (
    <>
      {value && <Inputs desk={desk} why={value} path={path} />}
      <li role="none">
        {value ? !start && <Caveats why={value} /> : <p className="empty">{error ?? "Loading…"}</p>}
      </li>
    </>
  );
}

interface NodeProps extends InputsProps {
  cause: Cause;
  opens: boolean;
}

function Node({ desk, why, path, cause, opens, isFirst }: NodeProps) {
  const { name, label, before, after, via, spilled_from, write } = cause;
  const { replica, view } = desk.joined;
  const address = (after ?? before)?.cell ?? "";
  const isCircular = !!after && path.includes(address);
  const hasInputs = !name && !isCircular && !!(after?.formula ?? spilled_from);
  const [isOpen, setOpen] = useState(opens);
  const go = (event: MouseEvent) => {
    event.stopPropagation();
    const area = after && !name && view.follow(parseArea(address), why.until);
    if (area) desk.goTo(area);
  };
  const toggle = (event: MouseEvent) => {
    event.stopPropagation();
    setOpen(!isOpen);
  };
  const remarks = [
    via && `Through ${via}`,
    spilled_from && `Spilled from ${spilled_from}`,
    isCircular && "Circular: it is also above",
    write?.moved?.summary ?? write?.reverts?.summary,
  ];
  // Above all a figure typed over a formula, which the values alone would not show.
  const isRewritten = !name && write && after && (after.formula ?? before?.formula);
  return (
    <li
      role="treeitem"
      aria-expanded={hasInputs ? isOpen : undefined}
      tabIndex={isFirst ? 0 : -1}
      onClick={go}
    >
      <div className="why-node">
        {hasInputs && (
          <span className="twisty" onClick={toggle}>
            <Icon name="down" />
          </span>
        )}
        <p className="why-line">
          <span>
            {label && <b dir="auto">{label}</b>} <span className="reason">{address}</span>
          </span>
          <Move before={before} after={after} />
        </p>
        {isRewritten && (
          <p>
            <Move before={entered(before)} after={entered(after)} />
          </p>
        )}
        {write && (
          <div className="why-write" onClick={(event) => event.stopPropagation()}>
            <p>
              <Person who={write.author} members={replica.room.members} /> <Time at={write.at} />
            </p>
            <Attribution desk={desk} of={write} />
          </div>
        )}
        {remarks.some(Boolean) && <small>{remarks.filter(Boolean).join(" · ")}</small>}
      </div>
      {hasInputs && isOpen && (
        <ul role="group">
          <Fetching desk={desk} why={why} path={[...path, address]} start={0} />
        </ul>
      )}
    </li>
  );
}

/** The keys of the ARIA tree pattern. Enter does what a click does. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=treeitem]")];
  const at = items.indexOf(event.target as HTMLElement);
  const item = items[at];
  if (!item) return;
  const expanded = item.getAttribute("aria-expanded");
  const toggle = () => item.querySelector<HTMLElement>(".twisty")?.click();
  const focus = (other: HTMLElement | null | undefined) => () => other?.focus();
  const action = {
    ArrowDown: focus(items[at + 1]),
    ArrowUp: focus(items[at - 1]),
    Home: focus(items[0]),
    End: focus(items.at(-1)),
    ArrowRight: expanded === "false" ? toggle : focus(item.querySelector("[role=treeitem]")),
    ArrowLeft: expanded === "true" ? toggle : focus(item.parentElement?.closest("[role=treeitem]")),
    Enter: () => item.click(),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
