import { NOTEBOOK_MAX_BLOCKS } from "../protocol";
import type { BlockContent, BlockEdit, Notebook, NotebookBlock } from "../protocol";
import { areSame, editOf, EMPTY, excessOf, interleaved, laidOver } from "./drafts";
import type { Draft, Shown } from "./drafts";
import type { Entry } from "./entry";
import type { Outbox } from "./outbox";
import type { Cancel, Ports } from "./ports";
import type { Replica } from "./replica";
import type { Shelf } from "./shelf";

/** Every save is a version in the log for ever, so keystrokes are gathered. */
const GATHER_MS = 600;

export const blocksOf = ({ stored: { command } }: Entry): readonly BlockEdit[] =>
  command.type === "edit_notebook" ? command.blocks : [];
export const isNotebookEdit = (entry: Entry) => blocksOf(entry).length > 0;

interface Owner {
  isLive(): boolean;
  changed(): void;
}

/** The saved notebook with this person's drafts laid over it. A draft outlives any command. */
export class Manuscript {
  /** The version that the saved blocks were read at. Undefined until they are. */
  version: number | undefined;
  private saved = new Map<string, NotebookBlock>();
  private readonly drafts: Map<string, Draft>;
  /** Blocks that we removed, for an undo to bring back. */
  private readonly buried = new Map<string, Draft>();
  private readonly contested = new Set<string>();
  private order: readonly string[];
  private storedOrder: readonly string[] | undefined;
  private lastReceipt = 0;
  private shown: readonly Shown[] | undefined;
  private cancelTimer: Cancel | undefined;
  private readonly shelves: { drafts: Shelf<Draft>; order: Shelf<readonly string[]> };

  constructor(
    private readonly ports: Ports,
    private readonly replica: Replica,
    private readonly outbox: Outbox,
    shelf: Shelf<unknown>,
    private readonly owner: Owner,
  ) {
    this.shelves = { drafts: shelf.section("block"), order: shelf.section("block-order") };
    this.drafts = new Map(this.shelves.drafts.all().map((draft) => [draft.id, draft]));
    this.order = this.shelves.order.get() ?? [];
  }

  /** In order. A block that we removed is listed only while that is contested. */
  get blocks(): readonly Shown[] {
    return (this.shown ??= this.order.flatMap((id) => {
      const [saved, draft] = [this.saved.get(id), this.drafts.get(id)];
      const isContested = this.contested.has(id);
      const content = draft && !draft.isRemoved ? laidOver(draft, saved) : saved;
      const isGone = !content || (draft?.isRemoved && !isContested);
      return isGone ? [] : [{ id, content, saved, draft, isContested }];
    }));
  }

  get hasDrafts(): boolean {
    return this.drafts.size > 0;
  }

  /** How many blocks are about to be sent. */
  get waiting(): number {
    return this.refused ? 0 : this.sendable.length;
  }

  /** A refusal that no contested block accounts for. Nothing is sent until the person acts. */
  get refused(): Entry | undefined {
    return this.outbox.kept.find(isNotebookEdit);
  }

  /** Whether some draft cannot be saved until the person does something about it. */
  get isStuck(): boolean {
    return !!this.refused || [...this.drafts.values()].some((draft) => this.isHeld(draft));
  }

  load({ version, blocks }: Notebook): void {
    this.version = version;
    this.saved = new Map(blocks.map((block) => [block.id, block]));
    this.reconcile();
  }

  /** Change a block, or make one. `quotedAt` is the version at which its `cells` were seen. */
  write(id: string, change: Partial<BlockContent>, quotedAt?: number): void {
    let from = this.draftOf(id);
    if (from.isRemoved && from.sentIn) from = { ...from, ...this.whole(from.content) };
    const draft = { ...from, content: { ...laidOver(from, this.saved.get(id)), ...change } };
    draft.cites ||= "citations" in change;
    draft.quotedAt = quotedAt ?? draft.quotedAt;
    if (!this.order.includes(id)) this.arrange([...this.order, id]);
    this.amend({ ...draft, isRemoved: false });
  }

  remove(id: string): void {
    const from = this.draftOf(id);
    const content = laidOver(from, this.saved.get(id));
    this.amend({ ...from, content, isRemoved: true });
  }

  /** Say where new blocks stand among the others. */
  arrange(ids: readonly string[]): void {
    const listed = new Set(ids);
    const removed = [...this.drafts.keys()].filter((id) => !listed.has(id));
    this.order = interleaved([...ids], removed, this.order);
    this.shown = undefined;
  }

  /** Removals that waited on it are dropped too: their text may have been joined to this block. */
  keepTheirs(id: string): void {
    const waiting = [...this.drafts.values()].filter((one) => one.isRemoved && this.isUnsent(one));
    this.discard([id, ...waiting.map((draft) => draft.id).filter((id) => !this.contested.has(id))]);
  }

  /** Write over exactly the version that was shown. A newer one is a new conflict. */
  useMine(id: string): void {
    const [draft, theirs] = [this.draftOf(id), this.saved.get(id)];
    this.contested.delete(id);
    if (theirs) return this.amend({ ...draft, base: theirs.version, isNew: false });
    const anew = this.ports.newId();
    this.drop(id);
    this.arrange(this.order.map((one) => (one === id ? anew : one)));
    this.amend({ id: anew, base: 0, isNew: true, ...this.whole(draft.content) });
  }

  discard(ids: readonly string[]): void {
    ids.forEach((id) => this.drop(id));
    this.retry();
  }

  retry(): void {
    this.outbox.kept.filter(isNotebookEdit).forEach((entry) => this.outbox.forget(entry));
    this.sendSoon();
    this.owner.changed();
  }

  accepted(entry: Entry, version: number): void {
    this.lastReceipt = version;
    for (const { id, content } of blocksOf(entry)) {
      const draft = this.drafts.get(id);
      const savedAs = draft?.sentIn === entry.id ? version : undefined;
      if (draft) this.store({ ...draft, base: version, isNew: content === null, savedAs });
    }
    this.reconcile();
  }

  /** A conflict's receipt does not name its blocks, so the notebook is read again to find them. */
  rejected(entry: Entry): void {
    if (entry.stored.trouble?.reason === "after_refused") this.outbox.forget(entry);
    this.replica.changes.notebook += 1;
    this.reconcile();
  }

  /** The log was cut, so the versions in our receipts mean nothing now. */
  loseHistory(): void {
    this.lastReceipt = 0;
    this.buried.clear();
  }

  private reconcile(): void {
    if (this.version === undefined) return;
    const { inFlight } = this;
    const inRefusal = this.refused ? blocksOf(this.refused).map(({ id }) => id) : [];
    for (const draft of [...this.drafts.values()]) {
      const isAhead = this.version < draft.base && draft.base <= this.lastReceipt;
      if (!isAhead && !inFlight.has(draft.id)) this.compare(draft, this.saved.get(draft.id));
    }
    const isAccountedFor = inRefusal.some((id) => this.contested.has(id) || !this.drafts.has(id));
    if (this.refused?.stored.trouble?.reason === "conflict" && isAccountedFor) this.retry();
    const unsaved = [...this.drafts.keys()].filter((id) => !this.saved.has(id));
    this.order = interleaved([...this.saved.keys()], unsaved, this.order);
    this.shown = undefined;
    this.sendSoon();
  }

  private compare(draft: Draft, saved: NotebookBlock | undefined): void {
    const hasMoved = saved ? saved.version !== draft.base : !draft.isNew;
    const isOnlyWords = !draft.cites && draft.quotedAt === undefined;
    const agrees = draft.isRemoved
      ? !saved
      : hasMoved && isOnlyWords && saved && areSame(saved, draft.content);
    if (draft.savedAs !== undefined || agrees) {
      if (draft.isRemoved && draft.isNew) this.buried.set(draft.id, draft);
      this.drop(draft.id);
    } else if (hasMoved) this.contested.add(draft.id);
  }

  private draftOf(id: string): Draft {
    const saved = this.saved.get(id);
    const begun = { id, base: saved?.version ?? 0, isNew: !saved, content: saved ?? EMPTY };
    return this.drafts.get(id) ?? (saved ? undefined : this.buried.get(id)) ?? begun;
  }

  /** For a block that the room may no longer have: all of it must be sent. */
  private whole(content: BlockContent) {
    const quotedAt = content.cells.length > 0 ? this.version : undefined;
    return { content, cites: content.citations.length > 0, quotedAt };
  }

  private amend(draft: Draft): void {
    const isStored = this.store({ ...draft, sentIn: undefined, savedAs: undefined });
    // The outbox warns of what the browser has no room for.
    if (!isStored) this.send();
    this.retry();
  }

  private store(draft: Draft): boolean {
    this.drafts.set(draft.id, draft);
    this.shown = undefined;
    // It places the draft after a reload, if the room does not have the block.
    if (this.order !== this.storedOrder) this.shelves.order.put((this.storedOrder = this.order));
    return this.shelves.drafts.put(draft, draft.id);
  }

  private drop(id: string): void {
    this.drafts.delete(id);
    this.contested.delete(id);
    this.shelves.drafts.remove(id);
    this.shown = undefined;
  }

  private isHeld({ id, content, isRemoved }: Draft): boolean {
    return this.contested.has(id) || (!isRemoved && excessOf(content) > 0);
  }

  private isUnsent({ sentIn = "", savedAs }: Draft): boolean {
    return savedAs === undefined && !this.outbox.find(sentIn);
  }

  private get inFlight(): Set<string> {
    return new Set(this.outbox.pending.flatMap(blocksOf).map(({ id }) => id));
  }

  /** While a block is held, so are removals: their text may have been joined to it. */
  private get sendable(): Draft[] {
    const unsent = [...this.drafts.values()].filter((draft) => this.isUnsent(draft));
    const free = unsent.filter((draft) => !this.isHeld(draft));
    return free.length < unsent.length ? free.filter(({ isRemoved }) => !isRemoved) : free;
  }

  private sendSoon(): void {
    if (this.cancelTimer || !this.waiting) return;
    this.cancelTimer = this.ports.clock.after(GATHER_MS, () => {
      this.cancelTimer = undefined;
      if (this.owner.isLive()) this.send();
      else this.sendSoon();
    });
  }

  private send(): void {
    if (this.version === undefined || !this.waiting) return;
    const drafts = new Map(
      this.sendable.slice(0, NOTEBOOK_MAX_BLOCKS).map((draft) => [draft.id, draft]),
    );
    const { inFlight } = this;
    const blocks: BlockEdit[] = [];
    let before: string | null = null;
    for (const id of this.order.toReversed()) {
      const draft = drafts.get(id);
      if (draft) blocks.push(editOf(draft, before));
      if (this.saved.has(id) || inFlight.has(id) || this.drafts.get(id)?.base) before = id;
    }
    const { version, history } = this.replica.room;
    const as_of = Math.min(version, ...[...drafts.values()].map((d) => d.quotedAt ?? version));
    const [op_id, after] = [this.ports.newId(), this.outbox.pending.findLast(isNotebookEdit)?.id];
    drafts.forEach((draft) => this.store({ ...draft, sentIn: op_id }));
    blocks.reverse();
    this.outbox.add({ command: { type: "edit_notebook", op_id, as_of, history, after, blocks } });
    this.owner.changed();
  }
}
