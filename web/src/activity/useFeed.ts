import { useEffect, useState } from "react";

import { messageOf, type FeedFilter } from "../api";
import type { Desk } from "../desk/desk";
import type { Activity, Feed } from "../protocol";

const SETTLE_MS = 250;
/** A filtered page may be empty. After this many in a row, the person is asked whether to go on. */
const EMPTY_PAGES_MAX = 10;
/** As new items come, the oldest go back behind "Show older", unless the person asked for them. */
const UNASKED_MAX = 100;

/** `read` is the version in which its `now` addresses hold. */
export type Item = Activity & Readonly<{ read: number }>;

const itemsOf = ({ items, version }: Feed) => items.map((item) => ({ ...item, read: version }));

/** The pages read so far, kept live by asking only for what is newer than they are. */
class Pages {
  items: readonly Item[] | undefined;
  next: number | null = null;
  error: string | undefined;
  isBusy = false;
  private version = 0;
  private asked = 0;
  private most = UNASKED_MAX;

  constructor(
    private readonly desk: Desk,
    private readonly filter: FeedFilter,
  ) {}

  keepUp(): void {
    const { version } = this.desk.joined.replica.room;
    if (this.isBusy || version === this.asked) return;
    this.asked = version;
    this.work(async () => {
      if (this.items) await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
      const newer = await this.desk.api.activity({ ...this.filter, after: this.version });
      // Past a gap, what is held would not join up with the new page.
      const joins = this.items && newer.next === null;
      const all = [...itemsOf(newer), ...(joins ? (this.items ?? []) : [])];
      this.items = all.slice(0, this.most);
      this.version = newer.version;
      this.next = all[this.most]?.version ?? (joins ? this.next : newer.next);
      if (!joins && newer.items.length === 0) await this.readOn();
    });
  }

  showOlder(): void {
    if (!this.isBusy) this.work(() => this.readOn());
    this.desk.session.changed();
  }

  private async readOn(): Promise<void> {
    for (let pages = 0; this.next && pages < EMPTY_PAGES_MAX; pages++) {
      const older = await this.desk.api.activity({ ...this.filter, start: this.next });
      [this.items, this.next] = [[...(this.items ?? []), ...itemsOf(older)], older.next];
      this.most = this.items.length + UNASKED_MAX;
      if (older.items.length > 0) return;
    }
  }

  private work(read: () => Promise<void>): void {
    this.isBusy = true;
    this.error = undefined;
    void read()
      .catch((failure) => (this.error = messageOf(failure)))
      .then(() => {
        this.isBusy = false;
        this.desk.session.changed();
      });
  }
}

/** Give the component a `key` that differs with the filter, and with `past.epoch`. */
export function useFeed(desk: Desk, filter: FeedFilter): Pages {
  const [pages] = useState(() => new Pages(desk, filter));
  useEffect(() => pages.keepUp());
  return pages;
}
