import { useState } from "react";

import { download } from "../browser";
import type { Desk } from "../desk/desk";
import type { Placed } from "../desk/tieOut";
import { sourcesOf } from "../documents/Documents";
import { Icon } from "../Icon";
import { checkRequest } from "../panel/Suggestions";
import { formatFrom, holds } from "../sheet/address";
import { display } from "../sheet/display";
import { isUnfinished } from "../sync/runs";
import { TieDetails } from "./CellTie";
import { StandingIcon, Standings, STANDINGS, standingsOf, type Standing } from "./Standing";

const PAGE_ROWS = 100;

/** Every cell that was checked against the documents, or linked to one. */
export function Schedule({ desk }: { desk: Desk }) {
  const { all, fetched } = desk.tieOut;
  const [filter, setFilter] = useState<Standing>();
  const [most, setMost] = useState(PAGE_ROWS);
  const standing = (wanted: Standing) => all.filter(({ tie }) => standingsOf(tie).includes(wanted));
  const listed = filter ? standing(filter) : all;
  return (
    <section className="pane schedule" aria-label="Tie-out">
      <Actions desk={desk} canExport={all.length > 0} />
      {fetched.error && <p role="alert">The marks may be out of date. {fetched.error}</p>}
      {all.length > 0 ? (
        <div className="filters" role="group" aria-label="Show only">
          {(Object.keys(STANDINGS) as Standing[]).map((one) => (
            <button
              key={one}
              aria-pressed={filter === one}
              onClick={() => setFilter(filter === one ? undefined : one)}
            >
              <span aria-hidden>
                <StandingIcon standing={one} />
              </span>
              {STANDINGS[one][1]} <b>{standing(one).length}</b>
            </button>
          ))}
        </div>
      ) : (
        <p className="empty">
          {fetched.value
            ? "Nothing is tied out yet. Once the room has documents, the agent can match each typed-in number to them. You can also open a document and link a cell yourself."
            : "Loading…"}
        </p>
      )}
      {listed.length > 0 && (
        <div className="tie-columns" aria-hidden>
          <small>Sheet</small>
          <small>Source</small>
        </div>
      )}
      <ul className="rows">
        {listed.slice(0, most).map((placed) => (
          <Row key={placed.tie.cell} desk={desk} {...placed} />
        ))}
      </ul>
      {listed.length > most && (
        <button onClick={() => setMost(most + PAGE_ROWS)}>
          Show more ({listed.length - most} left)
        </button>
      )}
    </section>
  );
}

function Actions({ desk, canExport }: { desk: Desk; canExport: boolean }) {
  const { replica, writer, outbox } = desk.joined;
  const text = checkRequest(desk);
  const last = replica.runs.findLast((run) => text.endsWith(run.text));
  const isChecking =
    (last && isUnfinished(last)) ||
    outbox.pending.some(({ stored: { command } }) => "text" in command && command.text === text);
  const save = async () =>
    download(`${replica.room.title} tie-out.xlsx`, await desk.api.file("ties.xlsx"));
  return (
    <>
      <header>
        <button
          className="check"
          disabled={isChecking || replica.isReadOnly || sourcesOf(desk).length === 0}
          onClick={() => writer.request({ type: "say", text })}
        >
          <Icon name={isChecking ? "spinner" : "agent"} />
          <span>Check {desk.sheet.name} against the documents</span>
        </button>
        <button disabled={!canExport} onClick={() => desk.attempt(save)}>
          <Icon name="download" /> Export
        </button>
      </header>
      {!isChecking && last?.status !== "ok" && last?.reason && (
        <p className="caution">{last.reason}</p>
      )}
    </>
  );
}

function Row({ desk, tie, area }: Placed & { desk: Desk }) {
  const isSelected = holds(area, desk.cursor.active);
  return (
    <li aria-current={isSelected}>
      <button className="row" aria-expanded={isSelected} onClick={() => desk.goTo(area)}>
        <Standings tie={tie} />
        <span className="tie-label">
          <small>{formatFrom(desk.sheet.name, area)}</small> {tie.label}
        </span>
        <span className="figure">{display(tie.value, tie.format)}</span>
        <span className="figure" data-standing={standingsOf(tie)[0]}>
          {display(tie.source_value, tie.format) || "–"}
        </span>
      </button>
      {isSelected && <TieDetails desk={desk} tie={tie} />}
    </li>
  );
}
