import type { RoomApi } from "../api";
import type { Tie, Ties } from "../protocol";
import { holds, parseArea, type Area, type Place } from "../sheet/address";
import type { Joined } from "../sync/session";
import { Fetched } from "./fetched";

export type Placed = Readonly<{ tie: Tie; area: Area }>;

/** The room's ties, and where they are on the screen. */
export class TieOut {
  readonly fetched: Fetched<Omit<Ties, "ties"> & { ties: Placed[] }>;

  constructor(
    api: RoomApi,
    private readonly joined: Joined,
    changed: () => void,
  ) {
    this.fetched = new Fetched(async () => {
      const { version, ties } = await api.ties();
      return { version, ties: ties.map((tie) => ({ tie, area: parseArea(tie.cell) })) };
    }, changed);
  }

  /** Any edit, and any change to a document, can make a tie stale. */
  keepUp(): void {
    const { ties, cells, documents } = this.joined.replica.changes;
    const hasTies = this.fetched.value?.ties.length;
    this.fetched.want(hasTies ? `${ties} ${cells} ${documents}` : `${ties}`);
  }

  get all(): Placed[] {
    const { version = 0, ties = [] } = this.fetched.value ?? {};
    return ties.flatMap((fetched) => {
      const area = this.joined.view.follow(fetched.area, version);
      return area ? [{ tie: fetched.tie, area }] : [];
    });
  }

  at(place: Place): Tie | undefined {
    return this.all.find(({ area }) => holds(area, place))?.tie;
  }

  /** Quotes the version that the tie was read at, so that nobody signs a number unseen. */
  send(type: "sign_off" | "unlink", { cell }: Tie): void {
    const { writer, replica } = this.joined;
    const as_of = this.fetched.value?.version ?? 0;
    writer.request({ type, cell }, { as_of, history: replica.room.history });
  }
}
