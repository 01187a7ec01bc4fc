import { copy, fillClipboard, newId } from "../browser";
import type { Filter } from "../filter/filter";
import { WOULD_REACH_HIDDEN } from "../filter/guard";
import { FILLED_CELLS_MAX } from "../protocol";
import { corner, formatArea, formatPlace, height, isWholeColumns } from "../sheet/address";
import { isWholeRows, keyOf, size, span, width } from "../sheet/address";
import type { Area, Place } from "../sheet/address";
import { readsAsFormula } from "../sheet/references";
import { shiftArea, type Shift } from "../sheet/shift";
import { parseTsv } from "../sheet/tsv";
import type { Joined } from "../sync/session";
import { versionSeen, type Seen } from "../sync/view";
import { checkCellCount, typedInput, type Input, type Write } from "../sync/writer";
import {
  copied,
  exactly,
  exported,
  inputOf,
  landing,
  onSheet,
  resultOf,
  shiftCopied,
  tile,
} from "./clip";
import type { Copied, Placed } from "./clip";
import type { Draft } from "./editor";
import type { Turns } from "./turns";

const CLIP_TYPE = "application/x-sheetroom-clip";
/** For another tab or room, whose locale may read the text otherwise. */
const EXACT_TYPE = "application/x-sheetroom-values";

export type Pasted = Pick<DataTransfer, "getData">;

/** `whole` is what was selected. `area` is as much of it as is filled. */
type Clip = Readonly<{ id: string; area?: Area; whole?: Area; cells: Copied[][]; isCut: boolean }>;

/** A spilled result is not cleared: it goes with its formula. */
const isFilled = (cell: Seen) => !!cell.formula || (cell.value !== null && !cell.spilled_from);

/** Windows changes the line ends of text on the clipboard. */
const isSame = (a: string, b: string) => a.replaceAll("\r", "") === b.replaceAll("\r", "");

/** Edits to many cells at once: copy, cut, paste and clear. They pass over filtered rows. */
export class Ranges {
  clip: Clip | undefined;
  /** What the last copy put on the clipboard. */
  lastCopy: Pasted | undefined;
  /** The last copy's exact values. They outlast `clip`, as the clipboard's rounded text does. */
  private values: Readonly<{ id: string; text: string; cells: Seen[][] }> | undefined;

  constructor(
    private readonly joined: Joined,
    private readonly filter: Filter,
    private readonly turns: Turns,
  ) {}

  /** `data` can be filled only during the copy event, so only if the cells are loaded. */
  async copy(selected: Area, isCut: boolean, data?: DataTransfer): Promise<void> {
    const area = this.trimmed(selected);
    const id = newId();
    // What was copied before must not be pasted in place of cells that have yet to come.
    if (data) fillClipboard(data, { "text/plain": "", [CLIP_TYPE]: id });
    await this.withCells(area, (all, isAtOnce) => {
      const cells = this.shown(area, all);
      const flavours = { ...exported(cells), [CLIP_TYPE]: id, [EXACT_TYPE]: exactly(cells) };
      if (isAtOnce && data) fillClipboard(data, flavours);
      else if (!copy(flavours)) throw new Error("The browser did not allow the copy. Try again.");
      this.clip = { id, area, whole: selected, cells: this.shown(area, copied(area, all)), isCut };
      this.values = { id, text: flavours["text/plain"], cells };
      this.lastCopy = { getData: (type) => flavours[type as keyof typeof flavours] };
    });
  }

  paste(at: Area, data: Pasted, valuesOnly: boolean): Area | undefined {
    const [id, text] = [data.getData(CLIP_TYPE), data.getData("text/plain")];
    const { clip, values } = this;
    if (clip?.id === id && !valuesOnly) {
      if (clip.isCut) return this.move(clip.whole, at);
      return this.write(
        clip.cells.map((row) => row.map(inputOf)),
        at,
      );
    }
    // For Ctrl+Shift+V a browser hands over only the text, so our own copy is known by that.
    const isOurs = values && (id ? values.id === id : valuesOnly && isSame(values.text, text));
    const exact = data.getData(EXACT_TYPE);
    if (!isOurs && exact) return this.write(JSON.parse(exact) as Input[][], at);
    if (!isOurs && text === "") return undefined;
    const block: Input[][] = isOurs
      ? values.cells.map((row) => row.map(resultOf))
      : parseTsv(text).map((row) => row.map(typedInput));
    return this.write(block, at);
  }

  /** Ctrl+Enter: what is being typed goes in every selected cell, as if filled from its own. */
  enter(area: Area, { place, text, base }: Draft): void {
    checkCellCount(this.filter.countShown(area) * width(area));
    const input = readsAsFormula(text)
      ? { typed: text, copied_from: formatPlace(place) }
      : typedInput(text);
    const writes = this.based(tile([[input]], this.filter.places(area)));
    const own = (write: Write) =>
      keyOf(write.place) === keyOf(place) ? { ...write, base } : write;
    this.joined.writer.edit(writes.map(own), this.joined.view.basis);
  }

  /** The unbroken run of numbers above a cell or, failing that, to its left. */
  summable(place: Place): Area | undefined | Promise<Area | undefined> {
    const { view } = this.joined;
    const run = runBefore(place, (at) => view.cell(at));
    if (run !== "unknown") return run;
    const [above, beside] = [
      { ...place, row: 1 },
      { ...place, column: 1 },
    ];
    const lines = [above, beside].map(async (first) =>
      (await view.read(span(first, place))).flat(),
    );
    return Promise.all(lines).then(([column, row]) => {
      const found = runBefore(place, (at) =>
        at.row < place.row ? column?.[at.row - 1] : row?.[at.column - 1],
      );
      return found === "unknown" ? undefined : found;
    });
  }

  async clear(selected: Area): Promise<void> {
    const { view, writer } = this.joined;
    const [basis, area] = [view.basis, this.trimmed(selected)];
    await this.withCells(area, (cells) =>
      writer.edit(clearing(this.shown(area, copied(area, cells))), basis),
    );
  }

  forget(): void {
    this.clip = undefined;
  }

  shifted(shift: Shift): void {
    if (!this.clip) return;
    const cells = this.clip.cells.map((row) => row.map((cell) => shiftCopied(cell, shift)));
    const [area, whole] = [this.clip.area, this.clip.whole].map((it) => it && shiftArea(it, shift));
    this.clip = { ...this.clip, cells, area, whole };
  }

  /** If the cells must be fetched, what the person does next waits until they have been used. */
  private async withCells(
    area: Area,
    act: (cells: Seen[][], isAtOnce: boolean) => void,
  ): Promise<void> {
    const { view } = this.joined;
    const loaded = view.loaded(area);
    if (loaded) act(loaded, true);
    else await this.turns.wait(view.read(area).then((cells) => act(cells, false)));
  }

  private write(block: readonly Input[][], at: Area): Area {
    const area = landing(block, at, this.filter);
    const writes = this.based(tile(block, this.filter.places(area)));
    this.joined.writer.edit(writes, this.joined.view.basis);
    return area;
  }

  private move(from: Area | undefined, at: Area): Area {
    if (!from) throw new Error("The cells that you cut have been deleted.");
    const ends = { bottom: at.top + height(from) - 1, right: at.left + width(from) - 1 };
    const [area, range] = [onSheet({ ...at, ...ends }), formatArea(from)];
    if (formatArea(area) !== range) {
      const isSent = this.joined.writer.request({
        type: "move",
        range,
        to: formatPlace(corner(at)),
      });
      if (!isSent) throw new Error(WOULD_REACH_HIDDEN);
    }
    this.forget();
    return area;
  }

  private shown<T>(area: Area, rows: readonly T[]): T[] {
    return rows.filter((_, down) => !this.filter.hides(area.sheet, area.top + down));
  }

  private based(placed: readonly Placed[]): Write[] {
    return placed.map((one) => ({ ...one, base: this.joined.writer.baseOf(one.place) }));
  }

  /** Whole rows and columns reach only as far as the sheet is filled. */
  private trimmed(area: Area): Area {
    const filled = this.joined.view.filled(area.sheet);
    const bottom = isWholeColumns(area) ? filled.bottom : area.bottom;
    const trimmed = { ...area, bottom, right: isWholeRows(area) ? filled.right : area.right };
    if (size(trimmed) <= FILLED_CELLS_MAX) return trimmed;
    throw new Error(`Select at most ${FILLED_CELLS_MAX.toLocaleString("en")} cells for that.`);
  }
}

/** It is unknown if it reaches a cell that is not loaded. */
function runBefore(place: Place, cellAt: (at: Place) => Seen | undefined) {
  for (const axis of ["row", "column"] as const) {
    const back = (by: number) => ({ ...place, [axis]: place[axis] - by });
    let length = 0;
    for (; length + 1 < place[axis]; length += 1) {
      const cell = cellAt(back(length + 1));
      if (!cell) return "unknown";
      if (typeof cell.value !== "number") break;
    }
    if (length > 0) return span(back(length), back(1));
  }
  return undefined;
}

function clearing(cells: readonly Copied[][]): Write[] {
  return cells
    .flat()
    .flatMap(({ place, cell }) =>
      place && isFilled(cell) ? [{ place, input: { value: null }, base: versionSeen(cell) }] : [],
    );
}
