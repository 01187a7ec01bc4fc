/** Text, copies and pastes that reach the sheet while it waits. Keys are held by `press`. */

import { useEffect } from "react";

import type { Desk } from "./desk";
import type { Pasted } from "./ranges";

export function holdText(desk: Desk, text: string): void {
  desk.turns.take(() => desk.editor.insert(desk.cursor.active, text));
}

export function holdCopy(desk: Desk, isCut: boolean): void {
  desk.turns.take(() => desk.editor.draft ?? desk.ranges.copy(desk.cursor.area, isCut));
}

export function holdPaste(desk: Desk, given: Pasted, valuesOnly: boolean): void {
  const before = desk.ranges.lastCopy;
  desk.turns.take(() => {
    // A copy that has ended since was asked for first, so it is what the person means.
    const { lastCopy } = desk.ranges;
    const data = lastCopy && lastCopy !== before ? lastCopy : given;
    if (desk.editor.draft) holdText(desk, data.getData("text/plain"));
    else desk.paste(data, valuesOnly);
  });
}

/** A browser empties an event's data once the event is over. */
function kept(data: DataTransfer | null): Pasted {
  const flavours = new Map(data?.types.map((type) => [type, data.getData(type)]));
  return { getData: (type) => flavours.get(type) ?? "" };
}

export function useHeldInput(desk: Desk): void {
  useEffect(() => {
    const ending = new AbortController();
    const options = { capture: true, signal: ending.signal };
    const isEarly = ({ target }: Event) =>
      desk.turns.isWaiting && target instanceof Element && target.matches("[data-typing]");
    const on = <K extends keyof DocumentEventMap>(
      type: K,
      hold: (event: DocumentEventMap[K]) => void,
    ) => {
      const listener = (event: DocumentEventMap[K]) => {
        if (!isEarly(event)) return;
        event.preventDefault();
        event.stopPropagation();
        hold(event);
      };
      document.addEventListener(type, listener, options);
    };
    let wantsValues = false;
    const noteKeys = ({ shiftKey, ctrlKey, metaKey }: KeyboardEvent) =>
      (wantsValues = shiftKey && (ctrlKey || metaKey));
    document.addEventListener("keydown", noteKeys, options);
    // A composition cannot be held, and nothing may move the cell from under it.
    const compose = (event: Event) => isEarly(event) && desk.turns.giveUp();
    document.addEventListener("compositionstart", compose, options);
    on("beforeinput", ({ data }) => data && holdText(desk, data));
    on("copy", () => holdCopy(desk, false));
    on("cut", () => holdCopy(desk, true));
    on("paste", ({ clipboardData }) => holdPaste(desk, kept(clipboardData), wantsValues));
    return () => ending.abort();
  }, [desk]);
}
