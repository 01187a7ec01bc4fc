import type { Desk } from "../desk/desk";
import { sourcesOf } from "../documents/Documents";
import { Quotes } from "../documents/Quotes";
import type { Tie } from "../protocol";
import { Time } from "../room/Person";
import { display } from "../sheet/display";
import { named } from "../words";
import { Standings } from "./Standing";

const VERDICTS: Record<Tie["status"], string> = {
  agrees: "Agrees with its source",
  differs: "Differs from its source",
  no_source: "No source found",
  linked: "Linked to a source",
};

/** Where the selected cell stands against the documents. */
export function CellTie({ desk }: { desk: Desk }) {
  const { active } = desk.cursor;
  const tie = desk.tieOut.at(active);
  if (!tie) {
    const cell = desk.joined.view.cell(active);
    const isTypedIn = typeof cell?.value === "number" && !cell.formula;
    if (!isTypedIn || desk.joined.replica.isReadOnly || sourcesOf(desk).length === 0) return null;
    return (
      <p className="empty">
        Not tied to a source.{" "}
        <button className="address plain" onClick={() => desk.showTab("documents")}>
          Open a document to link it
        </button>
      </p>
    );
  }
  return (
    <section className="cell-tie" aria-label="Source">
      <h3>
        <Standings tie={tie} />
        {tie.stale ? "Stale" : VERDICTS[tie.status]}
      </h3>
      <TieDetails desk={desk} tie={tie} />
    </section>
  );
}

export function TieDetails({ desk, tie }: { desk: Desk; tie: Tie }) {
  const { citation, stale, signed_by, signed_at, difference, format } = tie;
  const { isReadOnly } = desk.joined.replica;
  return (
    <div className="tie-details">
      {stale && (
        <p className="caution">
          The cell or its source has changed since this was marked. Check or link it again.
        </p>
      )}
      {difference !== null && difference !== 0 && (
        <dl>
          <dt>Sheet</dt>
          <dd>{display(tie.value, format)}</dd>
          <dt>Source</dt>
          <dd>{display(tie.source_value, format)}</dd>
          <dt>Difference</dt>
          <dd>{differenceIn(difference, format)}</dd>
        </dl>
      )}
      {tie.note && <p className="reason">{tie.note}</p>}
      {citation && <Quotes desk={desk} citations={[citation]} />}
      <footer>
        <small>
          {signed_by && signed_at ? (
            <>
              {stale ? "Had been signed" : "Signed"} off by {signed_by.name},{" "}
              <Time at={signed_at} />
            </>
          ) : (
            `${tie.status === "linked" ? "Linked" : "Checked"} by ${named(tie.marked_by)}`
          )}
        </small>
        {!isReadOnly && (
          <button className="quiet" onClick={() => desk.tieOut.send("unlink", tie)}>
            Clear mark
          </button>
        )}
        {citation && !stale && !signed_by && !isReadOnly && (
          <button onClick={() => desk.tieOut.send("sign_off", tie)}>Sign off</button>
        )}
      </footer>
    </div>
  );
}

/** A format that would round the difference away is not used. */
function differenceIn(difference: number, format: string | null): string {
  const shown = display(difference, format);
  return /[1-9]/.test(shown) ? shown : display(difference);
}
