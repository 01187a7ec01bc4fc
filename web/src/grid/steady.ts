import { useState } from "react";

import { keyOf, type Place } from "../sheet/address";
import type { Seen } from "../sync/view";
import type { Canvas } from "./paint";

/** Scrolling adds to what has been read. Past this, painting again costs less than checking. */
const READ_MAX_CELLS = 2_000;

class Steady {
  private readonly read = new Map<number, { place: Place; cell: Seen | undefined }>();
  private given: Canvas | undefined;

  constructor(private latest: Canvas) {}

  take(latest: Canvas): Canvas {
    this.latest = latest;
    if (this.given && this.looksTheSame(this.given)) return this.given;
    this.read.clear();
    return (this.given = { ...latest, cellAt: (place) => this.cellAt(place) });
  }

  private cellAt(place: Place): Seen | undefined {
    const key = keyOf(place);
    let found = this.read.get(key);
    if (!found) this.read.set(key, (found = { place, cell: this.latest.cellAt(place) }));
    return found.cell;
  }

  private looksTheSame(given: Canvas): boolean {
    const { latest, read } = this;
    const settings = ["palette", "geometry", "locale"] as const;
    if (read.size > READ_MAX_CELLS || settings.some((key) => given[key] !== latest[key]))
      return false;
    for (const { place, cell } of read.values()) if (latest.cellAt(place) !== cell) return false;
    return true;
  }
}

/**
 * The same canvas from one render to the next, until a cell that was read from it has changed. The
 * grid paints all of a new canvas, but of an old one only what scrolls into view.
 */
export function useSteady(canvas: Canvas): Canvas {
  const [steady] = useState(() => new Steady(canvas));
  return steady.take(canvas);
}
