import type { Editor } from "../desk/editor";
import { nameIn, type Book } from "../names/names";
import type { Signature } from "./catalogue";
import { callAt, wordAt } from "./reading";

const OFFERS_MAX = 50;

export const OFFERS_ID = "formula-offers";
export const HINT_ID = "formula-hint";
export const offerId = (index: number) => `formula-offer-${index}`;

type Offer = Readonly<{ name: string; isFunction: boolean; summary?: string }>;
/** `current` is the parameter that the caret is in; past the last, if there are too many. */
export type Hint = Readonly<{ signature: Signature; current: number }>;

export function offersFor(word: string, home: string, book: Book, known: readonly Signature[]) {
  const typed = word.toUpperCase();
  const fits = ({ name }: { name: string }) => name.toUpperCase().startsWith(typed);
  const names = book.names.filter(fits).slice(0, OFFERS_MAX);
  const offers: Offer[] = [
    ...names
      .filter((each) => nameIn(book, each.name, home) === each)
      .map(({ name, formula }) => ({ name, isFunction: false, summary: formula })),
    ...known.filter(fits).map(({ name, summary }) => ({ name, isFunction: true, summary })),
  ];
  const isExact = ({ name }: Offer) => Number(name.toUpperCase() === typed);
  return offers.sort((a, b) => isExact(b) - isExact(a)).slice(0, OFFERS_MAX);
}

export function hintAt(text: string, caret: number, known: readonly Signature[]): Hint | undefined {
  const call = callAt(text, caret);
  const signature = call && known.find(({ name }) => name === call.name);
  if (!signature?.parameters) return undefined;
  const { parameters, repeats } = signature;
  const over = call!.argument - parameters.length;
  const again = parameters.length - repeats + (over % repeats);
  return { signature, current: over >= 0 && repeats ? again : call!.argument };
}

/** Offers functions and names for the word that is being typed in a formula. */
export class Completer {
  /** The offer that the arrow keys have led to. Until they have, Tab takes the first. */
  private picked: number | undefined;
  private isOpen = false;
  private known: readonly Signature[] = [];
  private isLoading = false;

  constructor(
    private readonly editor: Editor,
    private readonly book: () => Book,
    private readonly changed: () => void,
  ) {}

  get offers(): Offer[] {
    const { draft, caret } = this.editor;
    const word = draft && this.isOpen && wordAt(draft.text, caret);
    return word ? offersFor(word, draft.place.sheet, this.book(), this.known) : [];
  }

  get chosen(): number {
    return this.picked ?? 0;
  }

  get hint(): Hint | undefined {
    const { draft, caret } = this.editor;
    return draft && hintAt(draft.text, caret, this.known);
  }

  /** Only typing opens the list, so that the arrow keys can pass through a finished formula. */
  reset(isTyping: boolean): void {
    [this.isOpen, this.picked] = [isTyping, undefined];
  }

  /** Fetch the functions. If that fails, as offline, formulas are typed without them. */
  load(): void {
    if (this.isLoading) return;
    this.isLoading = true;
    import("./catalogue").then(
      ({ FUNCTIONS }) => {
        this.known = FUNCTIONS;
        this.changed();
      },
      () => undefined,
    );
  }

  /** Returns whether the key was the list's. */
  press(chord: string): boolean {
    const { offers, chosen } = this;
    const offer = offers[chosen];
    if (!offer) return false;
    const by = { down: 1, up: -1 }[chord];
    if (by) this.picked = (chosen + by + offers.length) % offers.length;
    else if (chord === "escape") this.reset(false);
    else if (chord === "tab" || (chord === "enter" && this.picked !== undefined))
      this.accept(offer);
    else return false;
    this.changed();
    return true;
  }

  accept({ name, isFunction }: Offer): void {
    const { draft, caret } = this.editor;
    const word = draft && wordAt(draft.text, caret);
    if (!word) return;
    const hasBracket = isFunction && draft.text[caret] === "(";
    const isBare = !isFunction || name === "TRUE" || name === "FALSE";
    const takesNothing = this.known.find((each) => each.name === name)?.parameters?.length === 0;
    const brackets = isBare ? "" : takesNothing && !hasBracket ? "()" : "(";
    this.editor.splice(caret - word.length, caret + Number(hasBracket), name + brackets);
  }
}
