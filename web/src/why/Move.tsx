import { display, plain, type Value } from "../sheet/display";

type Held = Readonly<{ value: Value; formula?: string | null; format?: string | null }>;

interface Props {
  before: Held | null;
  after: Held | null;
  format?: string | null;
}

/** What was entered: a formula's text, and not its result. */
export const entered = (side: Held | null) => (side?.formula ? { ...side, value: null } : side);

const textOf = ({ value, formula }: Held, format: Held["format"]) =>
  value === null && formula ? formula : display(value, format);

/** Such as "510 → 630". A null side did not exist. */
export function Move({ before, after, format = (after ?? before)?.format }: Props) {
  let [was, now] = [before, after].map((side) => side && textOf(side, format));
  // A format may round a small move away.
  if (before && after && was === now && before.value !== after.value) {
    [was, now] = [plain(before.value), plain(after.value)];
  }
  return (
    <span className="move">
      <bdi>{was || <i>blank</i>}</bdi> <span aria-label="to">→</span>{" "}
      <bdi className="now">{now || <i>{after ? "blank" : "deleted"}</i>}</bdi>
    </span>
  );
}
