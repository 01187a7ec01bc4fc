import type { Desk } from "../desk/desk";
import { useRead } from "../desk/useRead";
import type { Chosen, Preview as Foreseen, Refusal } from "../protocol";
import { Effects, rowsOf } from "./Effects";
import { Address } from "./Parts";

const TOTALS_SHOWN = 6;

type Asked = Readonly<{ value?: Foreseen; error?: string; blockedBy: Refusal | null | undefined }>;

/** Asks the server what approving the choice would do, and again whenever that may differ. */
export function usePreview(desk: Desk, chosen: Chosen[]): Asked {
  const { changes, room } = desk.joined.replica;
  const key = JSON.stringify(chosen);
  const { value, error } = useRead(`${key} ${changes.cells} ${room.locks.length}`, async () => ({
    key,
    foreseen: chosen.length > 0 ? await desk.api.preview(chosen) : undefined,
  }));
  // In a busy room the answer is seldom of the latest edit, and approval checks again anyway.
  const foreseen = value?.key === key ? value.foreseen : undefined;
  return { value: foreseen, error, blockedBy: foreseen?.blocked_by };
}

/** The results that a choice would move, and what it would do besides writing cells. */
export function Preview({ desk, title, asked }: { desk: Desk; title: string; asked: Asked }) {
  const { value, error } = asked;
  if (error) return <p role="alert">{error}</p>;
  if (!value) return <small>Working out the effect…</small>;
  if (value.blocked_by) return null;
  const results = rowsOf(value.changes, value.effects).filter(({ change }) => !change);
  const besides = value.operations.filter(({ type }) => type !== "write_cells");
  return (
    <div>
      <small>{results.length > 0 ? title : `${title}: no other result changes.`}</small>
      <Effects
        label={title}
        rows={results}
        first={TOTALS_SHOWN}
        address={({ cell }) => <Address desk={desk} within={value} cell={cell} />}
      />
      {besides.length > 0 && <p>With it: {besides.map(({ summary }) => summary).join("; ")}.</p>}
    </div>
  );
}
