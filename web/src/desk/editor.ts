import { Completer } from "../formula/completer";
import { isFormula, referencesIn, wantsReference, type Reference } from "../formula/reading";
import { formatFrom, type Area, type Place } from "../sheet/address";
import { editable } from "../sheet/display";
import { readsAsFormula, shiftFormula } from "../sheet/references";
import { shiftPlace, type Shift } from "../sheet/shift";
import type { Joined } from "../sync/session";
import type { Shelf } from "../sync/shelf";
import type { Basis, Seen } from "../sync/view";
import { typedInput, type Write } from "../sync/writer";

/** A cell being typed in. `base` and `basis` are what the person saw when they began. */
export type Draft = Readonly<{
  place: Place;
  text: string;
  /** The text it opened with, if it opened on the cell's content. */
  original?: string;
  base: Write["base"];
  basis: Basis;
  /** As in Excel: arrow keys leave the cell in `enter`, and move the caret in `edit`. */
  mode: "enter" | "edit";
  /** Left out, it is at the end. */
  caret?: number;
  /** While cells are being picked for a formula: its text before their reference. */
  pointingAfter?: string;
  /** Its row could not be followed here, so the server finds it from `basis`. */
  adrift?: boolean;
  /** The room's at the first key press. The server reads the text in the one at `basis`. */
  locale?: string;
}>;

export function textOf(cell: Seen | undefined): string {
  if (cell?.unsaved && "copied_from" in cell.unsaved) return ""; // The server moves its references.
  if (cell?.unsaved && "typed" in cell.unsaved) return cell.unsaved.typed;
  return cell ? editable(cell) : "";
}

/** The one cell that is open for typing. */
export class Editor {
  draft: Draft | undefined;
  readonly completer: Completer;
  /** Where the field must put its caret. It is a new object each time that is asked for. */
  placed: Readonly<{ at: number }> | undefined;
  /** The draft as shifted, until the events that shift it have all been taken in. */
  private moved: Draft | "gone" | undefined;
  private readonly shelf: Shelf<Draft>;

  constructor(
    private readonly joined: Joined,
    private readonly changed: () => void,
  ) {
    this.completer = new Completer(this, () => joined.replica.room, changed);
    this.shelf = joined.shelf.section("draft");
    const found = this.shelf.get();
    this.draft = found && { ...found, mode: "edit", pointingAfter: undefined };
    this.draft &&= this.afterGap(this.draft);
  }

  /** Start typing over a cell. */
  replace(place: Place, text: string, mode: Draft["mode"] = "enter", original?: string): void {
    const { view, writer } = this.joined;
    if (this.joined.replica.isReadOnly) return;
    this.completer.reset(mode === "enter");
    const { locale } = this.joined.replica.room;
    this.set({
      place,
      text,
      original,
      mode,
      base: writer.baseOf(place),
      basis: view.basis,
      locale,
    });
  }

  /** Start from what a cell holds, once that is known. */
  open(place: Place): void {
    const cell = this.joined.view.cell(place);
    if (cell) this.replace(place, textOf(cell), "edit", textOf(cell));
  }

  type(text: string, caret = text.length): void {
    this.completer.reset(true);
    this.update({ text, caret, pointingAfter: undefined });
  }

  /** Type at the caret or, if no cell is open, over this one. */
  insert(place: Place, text: string): void {
    if (!this.draft) return this.replace(place, text);
    this.splice(this.caret, this.caret, text);
    this.completer.reset(true);
  }

  get caret(): number {
    return this.draft?.caret ?? this.draft?.text.length ?? 0;
  }

  moveCaret(caret: number): void {
    if (caret === this.caret) return;
    this.completer.reset(false);
    this.update({ caret, pointingAfter: undefined });
  }

  /** Put something in place of a stretch of the text, and the caret after it. */
  splice(start: number, end: number, put: string, pointingAfter?: string): void {
    const { text = "" } = this.draft ?? {};
    const caret = start + put.length;
    this.placed = { at: caret };
    this.completer.reset(false);
    this.update({ text: text.slice(0, start) + put + text.slice(end), caret, pointingAfter });
  }

  get references(): Reference[] {
    const { draft, joined } = this;
    return draft ? referencesIn(draft.text, draft.place.sheet, joined.replica.room) : [];
  }

  /** While cells are being picked, the arrow keys go on picking, however the cell was opened. */
  get mode(): Draft["mode"] | undefined {
    return this.draft?.pointingAfter === undefined ? this.draft?.mode : "enter";
  }

  setMode(mode: Draft["mode"]): void {
    this.update({ mode, pointingAfter: undefined });
  }

  /** Whether the caret is where a reference could go. */
  get canPoint(): boolean {
    const { text = "", pointingAfter } = this.draft ?? {};
    return pointingAfter !== undefined || wantsReference(text, this.caret);
  }

  point(area: Area): void {
    if (!this.draft) return;
    const { place, text, pointingAfter = text.slice(0, this.caret) } = this.draft;
    const reference = formatFrom(place.sheet, area);
    this.splice(pointingAfter.length, this.caret, reference, pointingAfter);
  }

  commit(): void {
    if (!this.draft) return;
    const { place, text, original, base, basis } = this.draft;
    if (text !== original) {
      this.joined.writer.edit([{ place, input: typedInput(text), base }], basis);
    }
    this.cancel();
  }

  cancel(): void {
    this.set(undefined);
  }

  shifted(shift: Shift): void {
    const draft = this.moved ?? this.draft;
    if (draft && draft !== "gone") this.moved = shiftDraft(draft, shift) ?? "gone";
  }

  /**
   * References typed from now on are in the new layout, so the draft quotes that layout. Its
   * `base` stays, and with it the conflict if someone has written the cell meanwhile.
   */
  settled(): void {
    const { moved } = this;
    const { as_of, history } = this.joined.view.basis;
    this.moved = undefined;
    const { locale } = this.joined.replica.room;
    if (moved === "gone" || (moved && moved.locale !== locale)) this.update({ adrift: true });
    else if (moved) {
      if (moved.text !== this.draft?.text) this.placed = { at: moved.caret ?? moved.text.length };
      this.set({ ...moved, basis: { ...moved.basis, as_of, history } });
    }
  }

  lostTrack(): void {
    if (this.draft) this.set(this.afterGap(this.draft));
  }

  private afterGap(draft: Draft): Draft {
    const hasMissedEvents = draft.basis.history !== this.joined.view.basis.history;
    return hasMissedEvents ? { ...draft, adrift: true } : draft;
  }

  private update(changes: Partial<Draft>): void {
    if (this.draft) this.set({ ...this.draft, ...changes });
  }

  private set(draft: Draft | undefined): void {
    this.draft = draft;
    if (draft && isFormula(draft.text)) this.completer.load();
    if (draft) this.shelf.put(draft);
    else this.shelf.remove();
    this.changed();
  }
}

function shiftDraft(draft: Draft, shift: Shift): Draft | undefined {
  const place = shiftPlace(draft.place, shift);
  // A version that was not loaded must be read as of the first key press, so `as_of` must stay.
  if (!place || draft.adrift || typeof draft.base !== "number") return undefined;
  const follow = (text: string) =>
    isFormula(text) || readsAsFormula(text) ? shiftFormula(text, draft.place.sheet, shift) : text;
  const { text, original, pointingAfter } = draft;
  return {
    ...draft,
    place,
    text: follow(text),
    caret: follow(text.slice(0, draft.caret)).length,
    original: original && follow(original),
    pointingAfter: pointingAfter && follow(pointingAfter),
  };
}
