import { useEffect } from "react";

import type { Desk } from "../desk/desk";
import { chord, UNDO_KEYS } from "../desk/keys";

const WITH_THEIR_OWN_UNDO = "textarea, input:not([type=checkbox]), [contenteditable], dialog";

/** Undo and redo work wherever the focus is: on a card, on a button, or after a click on nothing. */
export function useUndoKeys(desk: Desk): void {
  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      const action = UNDO_KEYS[chord(event)];
      if (!action || event.defaultPrevented || desk.past.viewing) return;
      if ((event.target as Element).closest(WITH_THEIR_OWN_UNDO)) return;
      event.preventDefault();
      desk.attempt(() => action(desk, 0));
    };
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  }, [desk]);
}
