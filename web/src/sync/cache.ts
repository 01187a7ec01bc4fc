import type { Author, Cell, Change, Result, Watched } from "../protocol";
import { holds, keyOf, outside, overlaps, parseArea, parsePlace } from "../sheet/address";
import type { Area, Place } from "../sheet/address";
import { shiftFormula } from "../sheet/references";
import { shiftArea, shiftPlace, type Shift } from "../sheet/shift";

/** Besides those that are in view. */
const AREAS_KEPT = 24;
const TOTAL = /\b(SUM|AVERAGE|SUBTOTAL)\(/i;

export type Content = Readonly<
  Omit<Cell, "cell"> & {
    /** A formula whose result has not come yet. */
    calculating?: boolean;
  }
>;

export const BLANK: Content = {
  value: null,
  formula: null,
  format: null,
  style: null,
  note: null,
  version: 0,
  author: null,
  flags: [],
  file_value: null,
  spilled_from: null,
  omits: null,
};

/**
 * The cells of the areas watched lately. A stale cell keeps the version that goes with what it
 * shows, so an edit based on it is a conflict and never an overwrite.
 */
export class Cache {
  private cells = new Map<number, { place: Place; content: Content }>();
  private areas: Area[] = [];
  /** Those of the cells that add up a range, whose flags depend on the cells before them. */
  private totals = new Map<number, Place>();
  /** Something has changed that events did not spell out, so the view must be watched again. */
  stale = false;

  /** `blankAt` gives a cell that the server does not list. */
  constructor(private readonly blankAt: (place: Place) => Content = () => BLANK) {}

  /** Undefined where nothing is loaded. */
  get(place: Place): Content | undefined {
    return (
      this.cells.get(keyOf(place))?.content ??
      (this.isLoaded(place) ? this.blankAt(place) : undefined)
    );
  }

  has(area: Area): boolean {
    return this.lacking([area]).length === 0;
  }

  /** Whether all of it has been loaded, even if it is stale. */
  shows(area: Area): boolean {
    return outside(area, this.areas).length === 0;
  }

  /** The parts of these areas that would have to be loaded, each once. */
  lacking(areas: readonly Area[]): Area[] {
    const loaded = this.stale ? [] : this.areas;
    return areas.flatMap((area, i) => outside(area, [...loaded, ...areas.slice(0, i)]));
  }

  clear(): void {
    this.cells.clear();
    this.totals.clear();
    this.areas = [];
  }

  /** What is stale stays, rather than leave a blank, until all that is `inView` can replace it. */
  load({ ranges, cells, values_version }: Watched, inView: readonly Area[]): void {
    const fresh = ranges.map(parseArea);
    if (this.stale && inView.every((area) => outside(area, fresh).length === 0)) {
      this.clear();
      this.stale = false;
    }
    const older = this.areas.flatMap((area) => outside(area, fresh));
    const isKept = (area: Area, i: number) =>
      i < AREAS_KEPT || inView.some((v) => overlaps(v, area));
    this.forget([...fresh, ...older.filter((area, i) => !isKept(area, i))]);
    this.areas = [...fresh, ...older.filter(isKept)];
    const hasResults = values_version >= 0; // A large room opens before its first are in.
    for (const { cell, ...content } of cells) {
      const isAwaited = !hasResults && content.formula !== null;
      this.set(parsePlace(cell), isAwaited ? { ...content, calculating: true } : content);
    }
  }

  write({ cell, value, formula, format }: Change, version: number, author: Author): void {
    const place = parsePlace(cell);
    const before = this.get(place);
    const isFigureAgain = typeof value === "number" && typeof before?.value === "number";
    if (!isFigureAgain) this.stale ||= TOTAL.test(formula ?? "") || this.leadsToTotal(place);
    if (!before) return;
    const result = formula === null ? { value } : { value: before.value, calculating: true };
    const written = { formula, format: format ?? before.format, version, author };
    this.set(place, { ...BLANK, style: before.style, note: before.note, ...written, ...result });
  }

  setResult({ cell, value, spilled_from, flagged }: Result): void {
    const place = parsePlace(cell);
    const before = this.get(place);
    if (!before) return;
    // A result that trails a later write must not replace the value written.
    const isTypedIn = !before.formula && !before.spilled_from && before.value !== null;
    if (isTypedIn) return;
    // Flags and a spill's author are the server's to work out.
    const hasFlags = flagged || before.flags.length > 0;
    if (hasFlags || spilled_from !== before.spilled_from) this.stale = true;
    this.set(place, { ...before, value, spilled_from, calculating: false });
  }

  shift(shift: Shift): void {
    const before = [...this.cells.values()];
    this.cells = new Map();
    this.totals = new Map();
    this.areas = this.areas.flatMap((area) => shiftArea(area, shift) ?? []);
    for (const { place, content } of before) {
      const moved = shiftPlace(place, shift);
      const formula = content.formula && shiftFormula(content.formula, place.sheet, shift);
      if (moved) this.set(moved, { ...content, formula, omits: null });
    }
  }

  private forget(areas: readonly Area[]): void {
    const loaded = areas.filter((area) => this.areas.some((other) => overlaps(area, other)));
    if (loaded.length === 0) return;
    for (const [key, { place }] of this.cells) {
      if (!loaded.some((area) => holds(area, place))) continue;
      this.cells.delete(key);
      this.totals.delete(key);
    }
  }

  private leadsToTotal({ sheet, row, column }: Place): boolean {
    for (const total of this.totals.values()) {
      const isBefore =
        total.column === column ? row < total.row : total.row === row && column < total.column;
      if (isBefore && total.sheet === sheet) return true;
    }
    return false;
  }

  private isLoaded(place: Place): boolean {
    return this.areas.some((area) => holds(area, place));
  }

  private set(place: Place, content: Content): void {
    this.cells.set(keyOf(place), { place, content });
    if (content.formula && TOTAL.test(content.formula)) this.totals.set(keyOf(place), place);
    else this.totals.delete(keyOf(place));
  }
}
