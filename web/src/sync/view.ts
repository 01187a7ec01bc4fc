import type { Command } from "../protocol";
import { corner, formatArea, keyOf, parsePlace, placesOf, span, union } from "../sheet/address";
import type { Area, Place } from "../sheet/address";
import { plainNumber } from "../sheet/display";
import { readsAsFormula, shiftFormula } from "../sheet/references";
import { reverse, shiftPlace, shiftThrough, type Lines } from "../sheet/shift";
import { BLANK, type Content } from "./cache";
import type { CellChange, Entry } from "./entry";
import { once } from "./once";
import type { Outbox } from "./outbox";
import type { Reader } from "./ports";
import type { Replica } from "./replica";

/** A cell as the person sees it. Its version is that of the last saved write. */
export type Seen = Content & Readonly<{ unsaved?: CellChange }>;

export const isShowing = (cell: Seen | undefined) =>
  !!cell && (!!cell.formula || cell.value !== null);

/** An unsaved edit hides what has been written under it since, so the person has not seen that. */
export const versionSeen = ({ unsaved, version }: Seen) => unsaved?.base_version ?? version;

/** What the person was looking at when they acted. Their command quotes it. */
export type Basis = Readonly<{ as_of: number; history: string; after?: string }>;

type Lookup = (place: Place) => Content | undefined;

const WORKBOOK = /^edit$|^(insert|delete)_(rows|columns)$/;
const isWorkbook = (command: Command) => WORKBOOK.test(command.type);

/** The saved room with our unanswered commands laid over it. */
export class View {
  constructor(
    private readonly replica: Replica,
    private readonly outbox: Outbox,
    private readonly reader: Reader,
  ) {}

  get basis(): Basis {
    const { version, history } = this.replica.room;
    const ours = this.outbox.pending.filter((e) => !e.adrift && isWorkbook(e.stored.command));
    // An edit that is tried again keeps its old `after`, and so knows nothing of our newer lines.
    const last = ours.reduce(
      (tip, entry) => (entry.stored.command.after === tip?.id && tip ? entry : tip),
      ours.findLast((entry) => entry.lines && !entry.landed) ?? ours.at(-1),
    );
    return { as_of: version, history, after: last?.id };
  }

  /** Undefined where nothing is loaded. */
  cell(place: Place): Seen | undefined {
    const { cache } = this.replica;
    if (this.outbox.pending.length === 0) return cache.get(place);
    return overlay(place, this.unlanded, (saved) => cache.get(saved));
  }

  /** The version for a write here to quote. Undefined where nothing is loaded. */
  version(place: Place): number | undefined {
    const cell = this.cell(place);
    return cell && versionSeen(cell);
  }

  /** An area's cells, if all of them are loaded. */
  loaded(area: Area): Seen[][] | undefined {
    const saved = this.toSaved(area);
    if (saved && !this.replica.cache.has(saved)) return undefined;
    return placesOf(area).map((row) => row.map((place) => this.cell(place) ?? BLANK));
  }

  /** An area's cells as they stand at this moment, from the server if need be. */
  async read(area: Area): Promise<Seen[][]> {
    const [loaded, saved, entries] = [this.loaded(area), this.toSaved(area), this.unlanded];
    if (loaded || !saved) return loaded ?? [];
    const { cells } = await this.reader.cells(formatArea(saved), this.replica.room.version);
    const found = new Map(cells.map((cell) => [keyOf(parsePlace(cell.cell)), cell]));
    const lookup: Lookup = (place) => found.get(keyOf(place)) ?? BLANK;
    return placesOf(area).map((row) => row.map((at) => overlay(at, entries, lookup) ?? BLANK));
  }

  /** From A1 to as far as a sheet's cells may reach. */
  filled(sheet: string): Area {
    const { rows = 1, columns = 1 } = this.replica.room.sheets.find((s) => s.name === sheet) ?? {};
    const saved = { sheet, top: 1, left: 1, bottom: rows || 1, right: columns || 1 };
    const unsaved = this.unlanded.flatMap((entry) => entry.places);
    return unsaved.reduce<Area>(
      (area, place) => (place?.sheet === sheet ? union(area, span(place)) : area),
      union(saved, this.fromSaved(saved) ?? saved),
    );
  }

  /** Where an area that the server names is on the screen. */
  fromSaved(area: Area): Area | undefined {
    return shiftThrough(area, this.lines);
  }

  /** The same for one that it named at an earlier version. Undefined if it has been deleted. */
  follow(area: Area, version: number): Area | undefined {
    const saved = this.replica.follow(area, version);
    return saved && this.fromSaved(saved);
  }

  /** Undefined for lines that we have inserted and the server has not yet. */
  toSaved(area: Area): Area | undefined {
    return shiftThrough(area, this.lines.map(reverse).reverse());
  }

  savedPlace(place: Place): Place | undefined {
    const area = this.toSaved(span(place));
    return area && corner(area);
  }

  private get unlanded(): Entry[] {
    return this.outbox.pending.filter((entry) => !entry.landed && !entry.adrift);
  }

  private get lines(): Lines[] {
    return this.unlanded.flatMap((entry) => entry.lines ?? []);
  }
}

function overlay(shown: Place, entries: readonly Entry[], saved: Lookup): Seen | undefined {
  let place: Place | undefined = shown;
  let change: CellChange | undefined;
  const since: Lines[] = [];
  for (let i = entries.length - 1; i >= 0 && place; i--) {
    const entry = entries[i]!;
    change ??= entry.changeAt(place);
    if (!entry.lines) continue;
    place = shiftPlace(place, reverse(entry.lines));
    if (!change) since.unshift(entry.lines);
  }
  const below = place ? saved(place) : BLANK;
  const seen = change ? written(below ?? BLANK, change) : below;
  if (!seen?.formula || since.length === 0) return seen;
  const formula = since.reduce((text, by) => shiftFormula(text, shown.sheet, by), seen.formula);
  return { ...seen, formula, omits: null };
}

/** A stand-in for a change, until the server has read it. */
const written = once((below: Content, change: CellChange): Seen => {
  const { version, format, style, note } = below;
  const cell = { ...BLANK, version, style, note, format: change.format ?? format, unsaved: change };
  if ("value" in change) return { ...cell, value: change.value };
  if ("formula" in change) return { ...cell, formula: change.formula, calculating: true };
  const { typed } = change;
  if (readsAsFormula(typed)) return { ...cell, formula: typed, calculating: true };
  return { ...cell, value: plainNumber(typed) ?? (typed.replace(/^'/, "") || null) };
});
