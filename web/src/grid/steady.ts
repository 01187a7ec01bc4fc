import { keyOf, type Box, type Place } from "../sheet/address";
import type { Seen } from "../sync/view";
import { isSelfContained, type Canvas } from "./paint";

/** Scrolling across adds to what has been read. Past this, painting costs less than checking. */
const READ_MAX_CELLS = 4_000;

/**
 * The same canvas from one render to the next, for as long as a patch can keep it up to date. The
 * grid paints all of a new canvas, but of an old one only what scrolls into view.
 */
export class Steady {
  /** Cells of the given canvas that are to be painted again. Whoever does so empties this. */
  readonly outdated: Place[] = [];
  private readonly read = new Map<number, { place: Place; cell: Seen | undefined }>();
  private given: Canvas | undefined;

  constructor(private latest: Canvas) {}

  take(latest: Canvas, view: Box): Canvas {
    this.latest = latest;
    if (this.given && this.catchUp(this.given, view)) return this.given;
    this.read.clear();
    this.outdated.length = 0;
    return (this.given = { ...latest, cellAt: (place) => this.cellAt(place) });
  }

  private cellAt(place: Place): Seen | undefined {
    const key = keyOf(place);
    let found = this.read.get(key);
    if (!found) this.read.set(key, (found = { place, cell: this.latest.cellAt(place) }));
    return found.cell;
  }

  /** False if a change may show outside its own cell. */
  private catchUp(given: Canvas, view: Box): boolean {
    const { latest, read } = this;
    const { geometry } = latest;
    const settings = ["palette", "geometry", "locale"] as const;
    if (read.size > READ_MAX_CELLS || settings.some((key) => given[key] !== latest[key]))
      return false;
    // The row that is partly in view takes its border from the one below.
    const [top, bottom] = [geometry.rows.step(view.top, -1), geometry.rows.step(view.bottom, 2)];
    for (const [key, known] of read) {
      const { place, cell: before } = known;
      if ((place.row < top || place.row > bottom) && !geometry.mergeAt(place)) {
        read.delete(key);
        continue;
      }
      const cell = latest.cellAt(place);
      if (cell === before) continue;
      const isPatch =
        isSelfContained(cell) && isSelfContained(before) && cell?.style === before?.style;
      if (!isPatch || geometry.mergeAt(place)) return false;
      known.cell = cell;
      this.outdated.push(place);
    }
    return true;
  }
}
