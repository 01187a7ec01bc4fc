import { useEffect, useState } from "react";

import type { Desk } from "../desk/desk";
import { Fetched } from "../desk/fetched";
import type { Totals } from "../protocol";
import { formatArea, size } from "../sheet/address";
import { display, isError } from "../sheet/display";

const selectionOf = ({ cursor, filter }: Desk) => `${formatArea(cursor.area)} ${filter.revision}`;

/** Of the cells that the selection shows. The server adds them up, since it has them all. */
export function SelectionTotals({ desk }: { desk: Desk }) {
  const { outbox, replica } = desk.joined;
  const [fetched] = useState(() => {
    const read = async () => {
      const [selection, { area }] = [selectionOf(desk), desk.cursor];
      const without = desk.filter.runs(area.sheet).map(([first, last]) => [first, last] as const);
      return { selection, totals: await desk.api.totals(formatArea(area), without) };
    };
    return new Fetched(read, () => desk.session.changed());
  });
  const [isRange, isSaved] = [size(desk.cursor.area) > 1, outbox.pending.length === 0];
  useEffect(() => {
    if (isRange && isSaved) fetched.want(`${selectionOf(desk)} ${replica.room.version}`);
  });
  if (!isRange) return null;
  const { value, error } = fetched;
  if (!error && isSaved && value?.selection === selectionOf(desk))
    return <Figures {...value.totals} />;
  return (
    <p className="totals" title={error}>
      {error || desk.session.saving === "offline" ? "Sum not available" : "Adding up…"}
    </p>
  );
}

function Figures({ count, numbers, sum, format }: Totals) {
  if (count < 2) return null;
  const figures = {
    Average: numbers > 0 && !isError(sum) && display(sum / numbers, format),
    Count: count.toLocaleString("en"),
    Numbers: numbers > 0 && numbers < count && numbers.toLocaleString("en"),
    Sum: (numbers > 0 || isError(sum)) && display(sum, format),
  };
  return (
    <p className="totals">
      {Object.entries(figures).map(
        ([label, figure]) =>
          figure !== false && (
            <span key={label}>
              {label} <b>{figure}</b>
            </span>
          ),
      )}
    </p>
  );
}
