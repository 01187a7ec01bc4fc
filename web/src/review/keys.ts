/** The queue's keys. A card or a run's heading is a stop; a control names its key in `data-key`. */

import type { KeyboardEvent } from "react";

import { chord } from "../desk/keys";
import { isComposing } from "../grid/CellInput";

const STOPS = "[data-stop]";
const LINES = `${STOPS}, article [data-written=true]`;

/**
 * A ref for whatever someone else's decision can take away. Left on the page's body, the focus
 * would return to the sheet, and the next A would be typed into a cell.
 */
export function keepsFocus(element: HTMLElement | null) {
  return () => {
    if (!element?.contains(document.activeElement)) return;
    const queue = element.closest<HTMLElement>(".queue");
    const card = element.parentElement?.closest<HTMLElement>(STOPS);
    const at = all(queue, STOPS).indexOf(element);
    (card ?? queue)?.focus({ preventScroll: true });
    if (card) return;
    queueMicrotask(() => {
      const left = all(queue, STOPS);
      const next = left.slice(at).find((stop) => stop.matches("article")) ?? left.at(-1);
      if (document.activeElement === queue) next?.focus();
    });
  };
}

export const STOP = { ref: keepsFocus, tabIndex: -1, "data-stop": true };

const all = (within: Element | null | undefined, selector: string) => [
  ...(within?.querySelectorAll<HTMLElement>(selector) ?? []),
];

function step(queue: HTMLElement, from: HTMLElement, selector: string, by: number): void {
  const lines = all(queue, selector);
  const to = lines[lines.indexOf(from.closest<HTMLElement>(selector) as HTMLElement) + by];
  (to?.matches(STOPS) ? to : to?.querySelector<HTMLElement>("input, button"))?.focus();
}

export function press(event: KeyboardEvent<HTMLElement>): void {
  const [queue, from] = [event.currentTarget, event.target as HTMLElement];
  const stop = from.closest<HTMLElement>(STOPS);
  const keys = chord(event);
  if (from.matches("[data-key=w]")) {
    if (!["enter", "escape"].includes(keys) || isComposing(event)) return;
    event.preventDefault();
    stop?.focus();
    return;
  }
  const control = (within: Element | null) => all(within, `[data-key=${keys}]`)[0];
  switch (keys) {
    case "j":
    case "down":
      step(queue, from, LINES, 1);
      break;
    case "k":
    case "up":
      step(queue, from, LINES, -1);
      break;
    case "n":
    case "p":
      step(queue, from, STOPS, keys === "n" ? 1 : -1);
      break;
    case "x":
      control(from.closest("tr"))?.click();
      break;
    case "g":
      control(from.closest("tr") ?? stop)?.click();
      break;
    case "w":
      control(stop)?.focus();
      break;
    case "a":
    case "r":
      // A key that is held down must not run on through the queue.
      if (!event.repeat) control(stop)?.click();
      break;
    default:
      return;
  }
  event.preventDefault();
}
