import { useLayoutEffect, useRef, type ClipboardEvent, type KeyboardEvent } from "react";

import type { Desk } from "../desk/desk";
import { chord, press } from "../desk/keys";
import { FormulaField } from "../formula/FormulaField";
import { isFormula } from "../formula/reading";
import type { MenuAt } from "../room/Menu";
import { formatBox, span } from "../sheet/address";
import { cycleAnchors } from "../sheet/references";
import type { Locate } from "./Mark";
import { textIn } from "./paint";

const ID = "cell-input";

export function focusSheet(): void {
  document.getElementById(ID)?.focus({ preventScroll: true });
}

/** Safari ends a composition before it reports the Enter that ended it, with key code 229. */
export const isComposing = ({ nativeEvent }: KeyboardEvent) =>
  nativeEvent.isComposing || nativeEvent.keyCode === 229;

/** What the cell's input and the formula bar share. */
export function typingProps(desk: Desk, pageRows?: number) {
  const { editor } = desk;
  const type = ({ value, selectionEnd }: HTMLTextAreaElement) =>
    editor.draft ? editor.type(value, selectionEnd) : editor.replace(desk.cursor.active, value);
  return {
    "data-typing": true,
    readOnly: desk.joined.replica.isReadOnly && !editor.draft,
    spellCheck: false,
    autoComplete: "off",
    autoCapitalize: "off",
    rows: 1,
    onChange: ({ target }: { target: HTMLTextAreaElement }) => type(target),
    onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
      if (isComposing(event)) return;
      const input = event.currentTarget;
      if (chord(event) === "alt+enter" && editor.draft) {
        input.setRangeText("\n", input.selectionStart, input.selectionEnd, "end");
        type(input);
      } else if (chord(event) === "f4" && editor.draft && isFormula(input.value)) {
        const next = cycleAnchors(input.value, input.selectionStart);
        if (next) input.setRangeText(next.text, next.start, next.end, "end");
        type(input);
      } else if (!editor.completer.press(chord(event)) && !press(desk, event, pageRows)) return;
      event.preventDefault();
      if (!editor.draft) focusSheet();
    },
    onBlur({ relatedTarget }: { relatedTarget: Element | null }) {
      // Going to another window, or to pick cells for a formula, leaves the cell open.
      const staysOpen = !relatedTarget || relatedTarget.closest("[data-typing], .grid, .tabs");
      if (editor.draft && !staysOpen) desk.advance(0, 0);
    },
  };
}

interface Props {
  desk: Desk;
  locate: Locate;
  pageRows: number;
  onMenu: (at: MenuAt) => void;
}

/**
 * Always there and focused, unseen until something is typed. So the first key press and an input
 * method's composition land in a real text field, which never has to be swapped for another.
 */
export function CellInput({ desk, locate, pageRows, onMenu }: Props) {
  /** A paste event does not say which keys asked for it. */
  const wantsValues = useRef(false);
  const { draft } = desk.editor;
  const place = draft?.place ?? desk.cursor.active;
  const rect = locate(span(place));
  const cell = desk.joined.view.cell(place);
  const typing = typingProps(desk, pageRows);

  useLayoutEffect(() => {
    // When a card that held the focus goes, keys return to the sheet. Selected text is left be.
    const isIdle = document.activeElement === document.body && !getSelection()?.toString();
    if (isIdle) focusSheet();
  });

  const copy = (isCut: boolean) => (event: ClipboardEvent) => {
    if (draft) return;
    event.preventDefault();
    desk.attempt(() => desk.ranges.copy(desk.cursor.area, isCut, event.clipboardData));
  };

  const paste = (event: ClipboardEvent) => {
    if (draft) return;
    event.preventDefault();
    desk.attempt(() => desk.paste(event.clipboardData, wantsValues.current));
  };

  const keyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    wantsValues.current = event.shiftKey && (event.ctrlKey || event.metaKey);
    if (draft || !["contextmenu", "shift+f10"].includes(chord(event)))
      return typing.onKeyDown(event);
    event.preventDefault();
    const { left, bottom } = event.currentTarget.getBoundingClientRect();
    onMenu({ x: left, y: bottom });
  };

  const box = rect && { left: rect.left, top: rect.top, minWidth: rect.width };
  return (
    <div className="cell-input" data-open={!!draft && !!rect} data-text={draft?.text} style={box}>
      <FormulaField
        desk={desk}
        {...typing}
        id={ID}
        aria-label={`Cell ${formatBox(span(place))}`}
        aria-description={cell && textIn(cell)}
        value={draft?.text ?? ""}
        onKeyDown={keyDown}
        // The text may have been begun in the formula bar, on another sheet or before a reload.
        onFocus={({ target }) => target.setSelectionRange(desk.editor.caret, desk.editor.caret)}
        onCompositionStart={() => desk.editor.draft ?? desk.editor.replace(place, "")}
        onCopy={copy(false)}
        onCut={copy(true)}
        onPaste={paste}
      />
    </div>
  );
}
