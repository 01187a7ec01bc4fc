import { useState } from "react";

import type { Desk } from "../desk/desk";
import { useRead } from "../desk/useRead";
import { named } from "../words";
import { Move } from "./Move";
import { Tree } from "./Tree";

/** Explaining replays the past. In a workbook that reaches further than this, it waits to be asked. */
const UNASKED_MAX_CELLS = 20_000;

interface Props {
  desk: Desk;
  address: string;
  /** Differs whenever the cell's result or formula does. */
  stamp: string;
}

/** Which inputs moved a formula's result, and who changed them. */
export function Why({ desk, address, stamp }: Props) {
  const { sheets } = desk.joined.replica.room;
  const [askedOf, setAskedOf] = useState<string>();
  const reach = sheets.reduce((sum, { rows, columns }) => sum + rows * columns, 0);
  return (
    <section className="why" aria-label="Why it moved">
      <header>
        <h3>Why it moved</h3>
        <Since desk={desk} />
      </header>
      {reach <= UNASKED_MAX_CELLS || askedOf === address ? (
        <Explanation key={address} desk={desk} address={address} stamp={stamp} />
      ) : (
        <button onClick={() => setAskedOf(address)}>Explain this result</button>
      )}
    </section>
  );
}

function Since({ desk }: { desk: Desk }) {
  const { api, past, visits } = desk;
  const { value } = useRead(`${past.checkpoints}`, () => api.checkpoints());
  const moments = [
    ...(visits.last ? [{ name: "my last visit", version: visits.last }] : []),
    ...(value?.checkpoints ?? []).map(({ name, version }) => ({ name: `“${name}”`, version })),
  ];
  const { since } = past;
  const isListed = !since || moments.some(({ name }) => name === since.name);
  const choices = isListed ? moments : [...moments, since];
  return (
    <select
      aria-label="Since"
      value={since?.name ?? ""}
      onChange={({ target }) => past.explainSince(choices.find((m) => m.name === target.value))}
    >
      <option value="">Its last move</option>
      {choices.map(({ name }) => (
        <option key={name} value={name}>
          Since {name}
        </option>
      ))}
    </select>
  );
}

function Explanation({ desk, address, stamp }: Props) {
  const since = desk.past.since?.version;
  const { value, error, isFresh } = useRead(`${stamp} ${since}`, () =>
    desk.api.why({ cell: address, since }),
  );
  if (error) return <p role="alert">{error}</p>;
  if (!value) return <p className="empty">Working it out…</p>;
  const { before, after, write } = value.cell;
  const isNew =
    write &&
    !write.moved &&
    !write.reverts &&
    (!before || (before.value === null && !before.formula));
  if (isNew && since === undefined) {
    return <p className="empty">It has not moved since its formula was entered.</p>;
  }
  return (
    <div aria-busy={!isFresh}>
      <p className="why-result">
        {value.moved ? <Move before={before} after={after} /> : "It has not moved"}{" "}
        <small>since version {value.since}</small>
      </p>
      {write && (
        <p className="reason">
          {write.moved?.summary ??
            write.reverts?.summary ??
            `${named(write.author)} ${isNew ? "entered" : "changed"} the formula`}
          .{" "}
          {before?.formula && (
            <>
              It was <code>{before.formula}</code>
            </>
          )}
        </p>
      )}
      <Tree key={`${value.since} ${value.until}`} desk={desk} why={value} />
    </div>
  );
}
