import { useEffect, useRef, type KeyboardEvent } from "react";

import type { Desk } from "../desk/desk";
import { chord } from "../desk/keys";
import { waitMs } from "../desk/rest";
import { focusSheet, isComposing } from "../grid/CellInput";
import { Icon } from "../Icon";
import { FIND_MAX_CHARS } from "../protocol";
import { formatBox } from "../sheet/address";
import { counted } from "../words";
import type { Finder, Scope } from "./finder";

const SETTLE_MS = 200;

function standing({ matches, index }: Finder): string {
  if (!matches) return "";
  const { places, hidden, unlisted } = matches;
  const count = (n: number) => n.toLocaleString("en");
  const found = counted(places.length, "cell");
  return [
    places.length === 0 ? "No match" : index < 0 ? found : `${count(index + 1)} of ${found}`,
    hidden && `${count(hidden)} filtered out`,
    unlisted && `${count(unlisted)} more beyond them`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function FindBar({ desk }: { desk: Desk }) {
  const { finder } = desk;
  const { opened, query, selection, isDue } = finder;
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [opened]);
  useEffect(() => {
    if (!isDue) return;
    const timer = setTimeout(() => void finder.search(), waitMs(finder.restsUntil, SETTLE_MS));
    return () => clearTimeout(timer);
  }, [finder, query, isDue]);

  const close = () => {
    finder.close();
    focusSheet();
  };
  const step = (by: 1 | -1) => () => desk.attempt(() => finder.step(by));
  const replaceOne = () => desk.attempt(() => finder.replaceOne());
  const on = (actions: Record<string, () => void>) => (event: KeyboardEvent) => {
    const action = isComposing(event) ? undefined : actions[chord(event)];
    if (action) event.preventDefault();
    action?.();
  };
  const tick = (name: "match_case" | "whole_cell", label: string) => (
    <label className="tick">
      <input
        type="checkbox"
        checked={query[name]}
        onChange={({ target }) => finder.ask({ [name]: target.checked })}
      />
      {label}
    </label>
  );
  const reopen = (replaces: boolean) => () => finder.open(replaces);
  return (
    <div
      className="find"
      role="search"
      aria-label="Find in cells"
      onKeyDown={on({ escape: close, "ctrl+f": reopen(false), "ctrl+h": reopen(true) })}
    >
      <input
        ref={field}
        aria-label="Find"
        placeholder="Find"
        maxLength={FIND_MAX_CHARS}
        value={query.text}
        onChange={({ target }) => finder.ask({ text: target.value })}
        onKeyDown={on({ enter: step(1), "shift+enter": step(-1) })}
      />
      {opened?.replaces && (
        <>
          <input
            aria-label="Replace with"
            placeholder="Replace with"
            maxLength={FIND_MAX_CHARS}
            defaultValue={finder.replacement}
            onChange={({ target }) => finder.replaceWith(target.value)}
            onKeyDown={on({ enter: replaceOne })}
          />
          <button onClick={replaceOne}>Replace</button>
          <button onClick={() => desk.attempt(() => finder.replaceAll())}>Replace all</button>
        </>
      )}
      <button onClick={step(-1)}>Previous</button>
      <button onClick={step(1)}>Next</button>
      <select
        aria-label="Look in"
        value={query.scope}
        onChange={({ target }) => finder.ask({ scope: target.value as Scope })}
      >
        {selection && <option value="selection">{formatBox(selection)}</option>}
        <option value="sheet">This sheet</option>
        <option value="workbook">All sheets</option>
      </select>
      {tick("match_case", "Match case")}
      {tick("whole_cell", "Whole cell")}
      <span role="status">{finder.outcome ?? standing(finder)}</span>
      <button className="quiet" aria-label="Close the search" onClick={close}>
        <Icon name="close" />
      </button>
    </div>
  );
}
