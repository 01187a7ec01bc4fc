import type { Command, Edit, Refusal } from "../protocol";
import { keyOf, parsePlace, type Place } from "../sheet/address";
import { shiftOf, shiftPlace, shiftShift, type Lines, type Shift } from "../sheet/shift";

export type CellChange = Edit["changes"][number];

/** Why a command is waiting for its writer. `lost`: it was saved, in a log since replaced. */
export type Trouble = Omit<Refusal, "reason"> & {
  reason: Refusal["reason"] | "invalid" | "lost";
};

/** What is stored of a command until the room has taken it or its writer has let it go. */
export interface Stored {
  order: number;
  command: Command;
  /** Changes whose `base_version` must still be read: by index, the cell at the edit's `as_of`. */
  unread?: [number, string][];
  trouble?: Trouble;
  /** For each of the trouble's cells, the index of the change that it stopped, or -1. */
  stopped?: number[];
}

/** A command of ours, and where on the screen it now falls. */
export class Entry {
  /** For each change. Undefined once its row, column or sheet is deleted. */
  places: (Place | undefined)[];
  lines: Lines | undefined;
  /** Its event has come, so the replica shows it. Only its receipt is awaited. */
  landed = false;
  /** Whether every shift since it was made has been seen, so that `places` can be trusted. */
  followed = true;
  /** A snapshot may hold it already, so it is not drawn, and nothing new is read as after it. */
  adrift = false;
  private indexes = new Map<number, number>();

  constructor(public stored: Stored) {
    this.places = this.changes.map((change) => parsePlace(change.cell));
    const shift = shiftOf(stored.command);
    this.lines = shift?.kind === "sheet" ? undefined : shift;
    this.index();
  }

  get id(): string {
    return this.stored.command.op_id;
  }

  get changes(): readonly CellChange[] {
    return this.stored.command.type === "edit" ? this.stored.command.changes : [];
  }

  /** The index of its change to a place, or -1. */
  indexAt(place: Place): number {
    return this.indexes.get(keyOf(place)) ?? -1;
  }

  changeAt(place: Place): CellChange | undefined {
    const index = this.indexAt(place);
    return index < 0 ? undefined : this.changes[index];
  }

  /** Follow someone else's shift. Returns it as it reads after this command. */
  follow(shift: Shift): Shift {
    const lines = this.lines;
    this.places = this.places.map((place) => place && shiftPlace(place, shift));
    this.lines = lines && shiftShift(lines, shift);
    this.index();
    return lines ? shiftShift(shift, lines, true) : shift;
  }

  /** Stand where an earlier try of the same edit stood. */
  takePlaces(earlier: Entry): void {
    const places = new Map(earlier.changes.map(({ cell }, i) => [cell, earlier.places[i]]));
    this.places = this.changes.map(({ cell }) => places.get(cell));
    this.followed = earlier.followed;
    this.index();
  }

  private index(): void {
    this.indexes = new Map(this.places.flatMap((place, i) => (place ? [[keyOf(place), i]] : [])));
  }
}
