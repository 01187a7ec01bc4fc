import { useEffect, useState } from "react";
import { flushSync } from "react-dom";

import type { Cursor } from "../desk/cursor";
import { size } from "../sheet/address";

const REST_MS = 200;

/**
 * The cursor to give the grid, which paints every cell again for each new one. A step up or down
 * changes nothing on its canvas. So it hears of that only when it needs to: before a press of the
 * pointer, and once the page rests, which is when it renews its table for screen readers.
 */
export function useLagging(cursor: Cursor) {
  const [given, give] = useState(cursor);
  const [from, to] = [given.area, cursor.area];
  const isStep = size(from) === 1 && size(to) === 1 && from.left === to.left;
  if (given !== cursor && !isStep) give(cursor);
  useEffect(() => {
    if (given === cursor) return;
    const catchUp = () => flushSync(() => give(cursor));
    const timer = setTimeout(catchUp, REST_MS);
    window.addEventListener("pointerdown", catchUp, true);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("pointerdown", catchUp, true);
    };
  });
  return [given, give] as const;
}
