import type { Desk } from "../desk/desk";
import { Fetched } from "../desk/fetched";
import { mixed } from "../grid/colours";
import type { Palette } from "../grid/theme";
import type { Author } from "../protocol";
import { colourToken } from "../room/Person";
import { isShowing, type Seen } from "../sync/view";
import { named } from "../words";

export const SHADINGS = { author: "Author", age: "Age", kind: "Typed or formula" } as const;
export type By = keyof typeof SHADINGS;
/** `strength` is the share of the token's colour in a mix with the page's. */
type Shade = Readonly<{ name: string; token: string; strength: number }>;

const STRENGTH = 0.26;
const HOUR_MS = 3_600_000;
const AGES_KEPT_MS = 300_000;
const AGES = [
  { name: "Last hour", hours: 1, token: "flag", strength: 0.44 },
  { name: "Last 24 hours", hours: 24, token: "flag", strength: 0.26 },
  { name: "Last 7 days", hours: 24 * 7, token: "flag", strength: 0.12 },
];
const OLDER: Shade = { name: "Older", token: "muted", strength: 0.14 };
/** As models are coloured by custom: inputs blue, and links to other sheets green. */
const KINDS = {
  typed: { name: "Typed number", token: "person-0", strength: STRENGTH },
  formula: { name: "Formula", token: "muted", strength: 0.2 },
  link: { name: "Formula that names a sheet", token: "accent", strength: STRENGTH },
} as const;

/** Colours the sheet for this person alone. Nothing of it is sent or exported. */
export class Shading {
  by: By | undefined;
  /** The room's version at the start of each of `AGES`. */
  readonly starts: Fetched<number[]>;

  constructor(private readonly desk: Desk) {
    const startOf = async ({ hours }: { hours: number }) =>
      (await desk.api.versionAt(new Date(Date.now() - hours * HOUR_MS))).version;
    this.starts = new Fetched(
      () => Promise.all(AGES.map(startOf)),
      () => desk.session.changed(),
    );
  }

  choose(by: By | undefined): void {
    this.by = by;
    this.desk.session.changed();
  }

  keepUp(): void {
    if (this.by === "age") this.starts.want(`${Math.floor(Date.now() / AGES_KEPT_MS)}`);
  }

  get legend(): readonly Shade[] {
    if (this.by === "age") return [...AGES, OLDER];
    if (this.by === "kind") return Object.values(KINDS);
    const writers = this.desk.joined.replica.room.members.filter(({ role }) => role !== "viewer");
    const people = writers.filter(({ kind }) => kind === "human");
    const agents = { name: "Agents", token: "agent", strength: STRENGTH };
    return [...people.map((each) => this.ofAuthor(each)), agents];
  }

  /** The cell with its shade in place of its own colours, which would be mistaken for one. */
  shaded(cell: Seen | undefined, palette: Palette): Seen | undefined {
    if (!this.by || !cell) return cell;
    const shade = isShowing(cell) ? this.shadeOf(cell) : undefined;
    const fill = shade ? mixed(palette.surface, palette.token(shade.token), shade.strength) : null;
    return { ...cell, style: { ...cell.style, fill, color: null } };
  }

  private shadeOf(cell: Seen): Shade | undefined {
    const { formula, spilled_from, value, unsaved } = cell;
    if (this.by === "author") {
      const author = unsaved ? this.desk.joined.replica.you : cell.author;
      return author ? this.ofAuthor(author) : undefined;
    }
    if (this.by === "kind") {
      if (formula?.replace(/"[^"]*"|#REF!/g, "").includes("!")) return KINDS.link;
      if (formula || spilled_from) return KINDS.formula;
      return typeof value === "number" ? KINDS.typed : undefined;
    }
    const starts = this.starts.value;
    if (!starts || spilled_from) return undefined;
    return AGES[starts.findIndex((start) => unsaved || cell.version > start)] ?? OLDER;
  }

  private ofAuthor(who: Author): Shade {
    const token = colourToken(who, this.desk.joined.replica.room.members);
    return { name: named(who), token, strength: STRENGTH };
  }
}
