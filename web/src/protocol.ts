// Generated from the server's models by `npm run types`. Do not edit.

export const BLOCK_MAX_CHARS = 8000;
export const COLUMNS_MAX = 16384;
export const COMMAND_MAX_BYTES = 16000000;
export const COMMENT_MAX_CHARS = 2000;
export const EDIT_MAX_CELLS = 50000;
export const FILLED_CELLS_MAX = 1000000;
export const FIND_MAX_CHARS = 255;
export const MESSAGE_MAX_CHARS = 8000;
export const NAME_MAX_CHARS = 60;
export const NOTEBOOK_MAX_BLOCKS = 2000;
export const QUOTE_MAX_CHARS = 2000;
export const ROWS_MAX = 1048576;
export const SHEET_NAME_MAX_CHARS = 31;
export const TITLE_MAX_CHARS = 200;
export const UPLOAD_MAX_BYTES = 25000000;
export const WATCHED_RANGES_MAX = 64;
export const REASONED: readonly string[] = ["add_chart", "add_sheet", "change_chart", "define_name", "delete_columns", "delete_rows", "delete_sheet", "edit", "edit_notebook", "format", "freeze", "hide_columns", "hide_rows", "hide_sheet", "insert_columns", "insert_rows", "merge", "move", "move_sheet", "remove_chart", "rename_sheet", "replace", "resize_columns", "resize_rows", "restore", "sort", "undo", "unhide_columns", "unhide_rows", "unhide_sheet", "unmerge"];
export const ADDRESSED: readonly string[] = ["add_chart", "add_sheet", "change_chart", "comment", "define_name", "delete_columns", "delete_rows", "delete_sheet", "edit", "edit_notebook", "format", "freeze", "hide_columns", "hide_rows", "hide_sheet", "insert_columns", "insert_rows", "link", "lock", "merge", "move", "move_sheet", "remove_chart", "rename_sheet", "reopen_thread", "replace", "resize_columns", "resize_rows", "resolve_thread", "restore", "sign_off", "sort", "unhide_columns", "unhide_rows", "unhide_sheet", "unlink", "unlock", "unmerge"];

export type Activity = {
  version: number;
  at: string;
  kind: "edit" | "notebook" | "review" | "room";
  author: Author;
  summary: string;
  reason: string | null;
  asked_by: Author | null;
  approved_by: Author | null;
  approval_reason: string | null;
  evidence: Array<Citation>;
  cells: Array<Altered>;
  count: number | null;
};

export type AddChart = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  kind: "line" | "bar";
  title?: string | null;
  series_in?: "rows" | "columns" | null;
  type: "add_chart";
  range: string;
  sheet?: string | null;
};

export type AddComment = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  type: "comment";
  cell: string;
  text: string;
};

export type AddSheet = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "add_sheet";
  name: string;
};

export type Added = {
  document: Document;
  warnings: Array<string>;
};

export type AgentReply = {
  at: string;
  answer: string | null;
  reason: string | null;
  confidence: "high" | "medium" | "low" | null;
  citations: Array<AnswerCitation>;
};

export type Altered = {
  cell: string;
  now: string | null;
  label: string | null;
  format: string | null;
  before: Entered;
  after: Entered | null;
};

export type Answer = {
  type: "receipt";
  receipt: Applied | Proposed | Refused;
};

export type AnswerCitation = {
  document: string;
  document_id: string;
  quote: string;
  block: number;
  start: number;
  row: number | null;
  column: number | null;
  page: number | null;
  place: string;
  number: number;
  grounding: number;
  grounded: boolean;
  winner: boolean;
};

export type Applied = {
  skipped: Array<Obstacle>;
  notes: Array<string>;
  ok: true;
  status: "applied";
  op_id: string;
  version: number;
  run: string | null;
};

export type Approve = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  proposal: string;
  version?: number | null;
  part?: Part | null;
  type: "approve";
  reason?: string | null;
};

export type Arrangement = {
  hidden: boolean;
  font_size: number;
  default_width: number | null;
  widths: Array<[number, number, number]>;
  heights: Array<[number, number, number]>;
  hidden_columns: Array<[number, number]>;
  hidden_rows: Array<[number, number]>;
  frozen_rows: number;
  frozen_columns: number;
  merges: Array<string>;
  backdrop: Array<Layer>;
};

export type Ask = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "ask";
  text: string;
  frame?: ReasoningFrame | null;
  budgets?: Budgets | null;
  scopes?: Array<"edit" | "notebook" | "chat" | "web"> | null;
  priority?: "normal" | "background";
  not_before?: string | null;
};

export type Attendance = {
  type: "attendance";
  came: Array<Author>;
  went: Array<string>;
};

export type Author = {
  name: string;
  kind: "human" | "agent";
};

export type BlockChange = {
  id: string;
  before: string | null;
  content: BlockContent | null;
};

export type BlockContent = {
  kind: "heading" | "paragraph" | "claim" | "citation" | "entity";
  text: string;
  styles: Array<Styled>;
  citations: Array<Citation>;
  grounded: number | null;
  cells: Array<QuotedCell>;
};

export type BlockEdit = {
  id: string;
  base_version: number;
  content: NewContent | null;
  before?: string | null;
};

export type Budgets = {
  steps?: number | null;
  seconds?: number | null;
  reserve_seconds?: number | null;
  tokens?: number | null;
  dollars?: number | null;
};

export type Cause = {
  name: string | null;
  label: string | null;
  before: Side | null;
  after: Side | null;
  via: string | null;
  spilled_from: string | null;
  write: Write | null;
};

export type Cell = {
  cell: string;
  value: boolean | number | string | CellError | null;
  formula: string | null;
  format: string | null;
  style: CellStyle | null;
  note: string | null;
  version: number;
  author: Author | null;
  flags: Array<"differs_from_file" | "value_from_file" | "uses_value_from_file" | "file_value_outdated" | "calculation_failed" | "inputs_changed" | "omits_adjacent">;
  file_value: boolean | number | string | CellError | null;
  spilled_from: string | null;
  omits: Omitted | null;
};

export type CellComment = {
  version: number;
  author: Author;
  at: string;
  text: string;
  run: string | null;
  reply: AgentReply | null;
};

export type CellError = {
  error: string;
};

export type CellStyle = {
  bold?: boolean | null;
  italic?: boolean | null;
  underline?: boolean | null;
  strike?: boolean | null;
  font?: string | null;
  size?: number | null;
  color?: string | null;
  fill?: string | null;
  border_top?: string | null;
  border_right?: string | null;
  border_bottom?: string | null;
  border_left?: string | null;
  align?: "left" | "center" | "right" | "justify" | "center_across" | null;
  valign?: "top" | "middle" | "bottom" | null;
  indent?: number | null;
  wrap?: boolean | null;
};

export type Cells = {
  version: number;
  history: string;
  cells: Array<Cell>;
};

export type Change = {
  cell: string;
  value: boolean | number | string | CellError | null;
  formula: string | null;
  format: string | null;
};

export type ChangeChart = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  kind: "line" | "bar";
  title?: string | null;
  series_in?: "rows" | "columns" | null;
  type: "change_chart";
  chart: number;
  base_version: number;
  range?: string | null;
};

export type ChangeLines = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "insert_rows" | "delete_rows" | "insert_columns" | "delete_columns";
  sheet: string;
  at: number;
  count?: number;
};

export type ChangePrivateDocument = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "share_private_document" | "remove_private_document";
  document: string;
};

export type Chart = {
  id: number;
  version: number;
  author: Author;
  sheet: string;
  range: string | null;
  kind: "line" | "bar";
  title: string | null;
  series_in: "rows" | "columns" | null;
  drawn_in: "rows" | "columns";
  labels: Array<Plotted>;
  series: Array<Series>;
  problem: string | null;
};

export type Charts = {
  version: number;
  charts: Array<Chart>;
};

export type Check = {
  name: string;
  passed: boolean;
  detail: string;
};

export type Checkpoint = {
  name: string;
  version: number;
  author: Author;
  at: string;
};

export type CheckpointEvent = {
  version: number;
  at: string;
  author: Author;
  type: "checkpoint_named" | "checkpoint_removed";
  name: string;
  checkpoint: number;
};

export type Checkpoints = {
  checkpoints: Array<Checkpoint>;
};

export type Chosen = {
  proposal: string;
  version?: number | null;
  part?: Part | null;
};

export type Citation = {
  document: string;
  document_id: string;
  quote: string;
  block: number;
  start: number;
  row: number | null;
  column: number | null;
  page: number | null;
  place: string;
};

export type ClientFrame = Edit | Format | Merge | Resize | Hide | Freeze | HideSheet | MoveSheet | ChangeLines | AddSheet | RenameSheet | DeleteSheet | DefineName | Move | Sort | AddChart | ChangeChart | RemoveChart | AddComment | ReplyToThread | SettleThread | Replace | LockCommand | Unlock | SetReview | Approve | Reject | Withdraw | DecideAll | Say | Undo | Restore | NameCheckpoint | RemoveCheckpoint | Ask | Stop | Continue | SetSpendingCap | SetRecheck | RemoveAgent | RemoveParticipant | SetRole | RevokeInvites | SetStage | SetListed | SetLocale | ChangePrivateDocument | SetDocumentKind | Supersede | RemoveDocument | Link | SignOff | Unlink | EditNotebook | Watch | Select | Heartbeat;

export type Command = Edit | Format | Merge | Resize | Hide | Freeze | HideSheet | MoveSheet | ChangeLines | AddSheet | RenameSheet | DeleteSheet | DefineName | Move | Sort | AddChart | ChangeChart | RemoveChart | AddComment | ReplyToThread | SettleThread | Replace | LockCommand | Unlock | SetReview | Approve | Reject | Withdraw | DecideAll | Say | Undo | Restore | NameCheckpoint | RemoveCheckpoint | Ask | Stop | Continue | SetSpendingCap | SetRecheck | RemoveAgent | RemoveParticipant | SetRole | RevokeInvites | SetStage | SetListed | SetLocale | ChangePrivateDocument | SetDocumentKind | Supersede | RemoveDocument | Link | SignOff | Unlink | EditNotebook;

export type Comparison = {
  before: number;
  after: number;
  structure: Array<Reshaping>;
  cells: Array<Difference>;
  total: number;
  next: number | null;
};

export type Continue = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "continue";
  run: string;
  budgets?: Budgets | null;
};

export type Conventions = {
  decimal: string;
  group: string;
  date_format: string;
  currency: string;
  months: Array<string>;
  short_months: Array<string>;
  days: Array<string>;
  short_days: Array<string>;
};

export type CopyBase = {
  version: number;
  how: "exported" | "imported";
};

export type CopyChange = {
  cell: string;
  label: string | null;
  original: CopySide;
  room: CopySide;
  file: CopySide | null;
  author: Author | null;
};

export type CopyConflict = {
  cell: string;
  label: string | null;
  original: CopySide;
  room: CopySide;
  file: CopySide | null;
  author: Author | null;
  id: number;
};

export type CopyReport = {
  base: CopyBase | null;
  as_of: number;
  history: string;
  structure: Array<string>;
  changes: Array<CopyChange>;
  change_count: number;
  conflicts: Array<CopyConflict>;
  conflict_count: number;
  left_out: Array<string>;
  warnings: Array<string>;
};

export type CopySide = {
  value: boolean | number | string | CellError | null;
  formula: string | null;
  format: string | null;
};

export type CreatedRoom = {
  invite: string;
  token: string;
  room: string;
};

export type DecideAll = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "approve_all" | "reject_all";
  proposals: Array<Chosen>;
  reason?: string | null;
};

export type Decided = {
  proposal: string;
  status: "approved" | "rejected" | "withdrawn";
  by: Author;
  reason: string | null;
  in_part: boolean;
};

export type DefineName = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "define_name";
  name: string;
  formula: string | null;
  sheet?: string | null;
};

export type DeleteSheet = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "delete_sheet";
  sheet: string;
};

export type Difference = {
  kind: "content" | "result" | "look";
  label: string | null;
  before: Side | null;
  after: Side | null;
  changed_by: Author | null;
};

export type Document = {
  id: string;
  name: string;
  kind: "document" | "filing" | "news" | "web_page" | "passage";
  pages: number | null;
  unread_pages: Array<number>;
  added_by: Author;
  superseded_by: string | null;
  removed: boolean;
  url: string | null;
  fetched_at: string | null;
};

export type DocumentEvent = {
  version: number;
  at: string;
  author: Author;
  type: "document_added" | "document_changed";
  document: Document;
};

export type DocumentText = {
  id: string;
  name: string;
  kind: "document" | "filing" | "news" | "web_page" | "passage";
  pages: number | null;
  unread_pages: Array<number>;
  added_by: Author;
  superseded_by: string | null;
  removed: boolean;
  url: string | null;
  fetched_at: string | null;
  blocks: Array<TextBlock>;
};

export type Documents = {
  documents: Array<Document>;
};

export type Draft = {
  type: "draft";
  run: string;
  text: string;
};

export type Edge = {
  cell: string;
};

export type Edit = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "edit";
  changes: Array<ValueChange | FormulaChange | TypedChange>;
};

export type EditApplied = {
  version: number;
  at: string;
  author: Author;
  type: "edit_applied";
  op_id: string;
  operations: Array<Operation>;
  changes: Array<Change> | null;
  blocks: Array<string>;
  run: string | null;
  reverts: Reversal | null;
  reason: string | null;
  proposal: string | null;
  asked_by: Author | null;
  approved_by: Author | null;
  approval_reason: string | null;
  in_part: boolean;
};

export type EditNotebook = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  blocks: Array<BlockEdit>;
  type: "edit_notebook";
};

export type Effect = {
  cell: string;
  before: boolean | number | string | CellError | null;
  after: boolean | number | string | CellError | null;
  format: string | null;
  label: string | null;
  header: string | null;
};

export type Entered = {
  value: boolean | number | string | CellError | null;
  formula: string | null;
};

export type Events = {
  type: "events";
  version: number;
  history: string;
  events: Array<EditApplied | ProposalEvent | LockEvent | CheckpointEvent | ReviewSet | RecheckSet | SpendingCapSet | MemberEvent | InvitesRevoked | StageSet | ListedSet | LocaleSet | Said | ThreadEvent | RunRequested | RunEvent | ReplyRecorded | StepRecorded | RunEnded | FormulaFailed | DocumentEvent | TieEvent | Hidden>;
};

export type EventsPage = {
  events: Array<EditApplied | ProposalEvent | LockEvent | CheckpointEvent | ReviewSet | RecheckSet | SpendingCapSet | MemberEvent | InvitesRevoked | StageSet | ListedSet | LocaleSet | Said | ThreadEvent | RunRequested | RunEvent | ReplyRecorded | StepRecorded | RunEnded | FormulaFailed | DocumentEvent | TieEvent | Hidden>;
  next: number | null;
};

export type Failure = {
  error: string;
  message: string;
};

export type Feed = {
  version: number;
  items: Array<Activity>;
  next: number | null;
};

export type Format = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "format";
  range: string;
  format?: string | null;
  style?: CellStyle;
  clear?: Array<"bold" | "italic" | "underline" | "strike" | "font" | "size" | "color" | "fill" | "border_top" | "border_right" | "border_bottom" | "border_left" | "align" | "valign" | "indent" | "wrap"> | "all";
  outline?: string | null;
};

export type FormulaChange = {
  cell: string;
  base_version: number;
  format?: string | null;
  style?: CellStyle | null;
  formula: string;
  copied_from?: string | null;
};

export type FormulaFailed = {
  version: number;
  at: string;
  author: Author;
  type: "formula_failed";
  cell: string;
  count: number;
};

export type Found = {
  version: number;
  count: number;
  cells: Array<string>;
};

export type Freeze = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "freeze";
  sheet: string;
  rows: number;
  columns: number;
};

export type Health = {
  ok: boolean;
  share_url: string | null;
};

export type Heartbeat = {
  type: "heartbeat";
};

export type Hello = {
  type: "hello";
  token: string;
  watch?: Array<string>;
  history?: string | null;
};

export type Hidden = {
  type: "hidden";
  version: number;
};

export type Hide = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  sheet: string;
  at: number;
  count?: number;
  type: "hide_rows" | "unhide_rows" | "hide_columns" | "unhide_columns";
};

export type HideSheet = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "hide_sheet" | "unhide_sheet";
  sheet: string;
};

export type History = {
  cell: string;
  writes: Array<Write>;
  reshapes: Array<Write>;
  next: number | null;
};

export type Imported = {
  sheets: Array<string>;
  warnings: Array<string>;
  receipt: Applied | Proposed | Refused;
};

export type Invitation = {
  role: "member" | "viewer" | null;
};

export type Invite = {
  invite: string;
};

export type InvitesRevoked = {
  version: number;
  at: string;
  author: Author;
  type: "invites_revoked";
};

export type JsonValue = unknown;

export type Layer = {
  range: string;
  format: string | null;
  properties: Array<"bold" | "italic" | "underline" | "strike" | "font" | "size" | "color" | "fill" | "border_top" | "border_right" | "border_bottom" | "border_left" | "align" | "valign" | "indent" | "wrap">;
  style: CellStyle | null;
};

export type Link = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  type: "link";
  cell: string;
  evidence: [Quote];
};

export type ListedRoom = {
  stage: "draft" | "live" | "ended";
  title: string;
};

export type ListedSet = {
  version: number;
  at: string;
  author: Author;
  type: "listed_set";
  on: boolean;
};

export type Listing = {
  rooms: Array<ListedRoom>;
};

export type LocaleSet = {
  version: number;
  at: string;
  author: Author;
  type: "locale_set";
  locale: string;
  conventions: Conventions;
};

export type Lock = {
  range: string;
  holder: Author;
  expires_at: string;
};

export type LockCommand = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  type: "lock";
  range: string;
};

export type LockEvent = {
  version: number;
  at: string;
  author: Author;
  type: "lock_taken" | "lock_released" | "lock_denied";
  range: string;
};

export type Locks = {
  type: "locks";
  locks: Array<Lock>;
};

export type Member = {
  name: string;
  kind: "human" | "agent";
  role: "host" | "member" | "viewer" | "agent";
  scopes: Array<"edit" | "notebook" | "chat" | "web"> | null;
  removed: boolean;
};

export type MemberEvent = {
  version: number;
  at: string;
  author: Author;
  type: "participant_joined" | "participant_removed" | "role_set";
  member: Member;
};

export type Merge = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "merge" | "unmerge";
  range: string;
};

export type Message = {
  version: number;
  author: Author;
  at: string;
  text: string;
  attachments: Array<string>;
};

export type Move = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "move";
  range: string;
  to: string;
};

export type MoveSheet = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "move_sheet";
  sheet: string;
  to: number;
};

export type Moved = {
  by: Author;
  source: string | null;
  summary: string;
};

export type Name = {
  name: string;
  sheet: string | null;
  formula: string;
};

export type NameCheckpoint = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "checkpoint";
  name: string;
  version?: number | null;
};

export type NewContent = {
  kind?: "heading" | "paragraph" | "claim" | "citation" | "entity";
  text: string;
  styles?: Array<Style>;
  evidence?: Array<Quote> | null;
  cells?: Array<string> | null;
};

export type Notebook = {
  version: number;
  blocks: Array<NotebookBlock>;
};

export type NotebookBlock = {
  kind: "heading" | "paragraph" | "claim" | "citation" | "entity";
  text: string;
  styles: Array<Styled>;
  citations: Array<Citation>;
  grounded: number | null;
  cells: Array<QuotedCell>;
  id: string;
  version: number;
  author: Author;
  at: string;
  asked_by: Author | null;
  approved_by: Author | null;
};

export type Obstacle = {
  cell: string;
  expected: number | null;
  actual: number;
  value: boolean | number | string | CellError | null;
  formula: string | null;
  author: Author | null;
};

export type Omitted = {
  cells: string;
  formula: string;
};

export type Operation = {
  type: "write_cells" | "move_cells" | "insert_rows" | "delete_rows" | "insert_columns" | "delete_columns" | "add_sheet" | "rename_sheet" | "delete_sheet" | "define_name" | "format" | "arrange" | "chart";
  summary: string;
  sheet: string | null;
  at: number | null;
  count: number | null;
  name: string | null;
};

export type Outline = {
  title: string;
  version: number;
  history: string;
  stage: "draft" | "live" | "ended";
  listed: boolean;
  locale: string;
  conventions: Conventions;
  review: boolean;
  recheck: boolean;
  spending_cap: number | null;
  dollars_spent: number;
  sheets: Array<Sheet>;
  names: Array<Name>;
  members: Array<Member>;
  locks: Array<Lock>;
  documents: Array<Document>;
};

export type Part = {
  cells: Array<string>;
  as_of: number;
};

export type Plotted = {
  cell: string;
  value: boolean | number | string | CellError | null;
  format: string | null;
};

export type Presence = {
  type: "presence";
  present: Array<Author>;
};

export type Preview = {
  operations: Array<Operation>;
  changes: Array<Change>;
  effects: Array<Effect>;
  truncated: boolean;
  blocked_by: Refusal | null;
};

export type Problem = {
  type: "error";
  error: string;
  message: string;
  op_id: string | null;
};

export type Progress = {
  type: "progress";
  name: string;
  stage: "reading" | "converting" | "calculating" | "comparing" | "saving" | "writing" | "packing";
  done: number;
  total: number;
};

export type Proposal = {
  id: string;
  version: number;
  grown: number;
  replaces: string | null;
  as_of: number;
  divisible: boolean;
  author: Author;
  asked_by: Author | null;
  run: string | null;
  reason: string | null;
  changes: Array<Change>;
  operations: Array<Operation>;
  effects: Array<Effect>;
  truncated: boolean;
  blocks: Array<BlockChange>;
  blocked_by: Refusal | null;
  evidence: Array<Citation>;
};

export type ProposalEvent = {
  version: number;
  at: string;
  author: Author;
  type: "proposal_made" | "proposal_narrowed" | "proposal_rejected" | "proposal_withdrawn";
  proposal: string;
  reason: string | null;
  in_part: boolean;
};

export type Proposals = {
  type: "proposals";
  proposals: Array<Proposal>;
};

export type Proposed = {
  skipped: Array<Obstacle>;
  notes: Array<string>;
  ok: true;
  status: "proposed";
  op_id: string;
  version: number;
  proposal: string;
  blocked_by: Refusal | null;
};

export type Quote = {
  document: string;
  quote: string;
  block?: number | null;
  start?: number | null;
  row?: number | null;
  column?: number | null;
};

export type QuotedCell = {
  cell: string;
  changed: string | null;
};

export type ReasoningFrame = {
  goal: string;
  expected_context?: Array<string>;
  requires_change?: boolean;
  evidence_threshold?: number | null;
};

export type RecheckSet = {
  version: number;
  at: string;
  author: Author;
  type: "recheck_set";
  on: boolean;
};

export type Refusal = {
  reason: "after_refused" | "bad_evidence" | "bad_formula" | "bad_invite" | "bad_name" | "cell_deleted" | "cell_moved" | "cell_repeated" | "conflict" | "fenced" | "forbidden" | "formula_protected" | "history_changed" | "indivisible" | "last_host" | "last_sheet" | "locked" | "merged" | "name_taken" | "not_found" | "op_id_reused" | "over_limit" | "proposal_changed" | "room_draft" | "room_ended" | "unchanged" | "would_break";
  message: string;
  cells: Array<Obstacle>;
};

export type Refused = {
  reason: "after_refused" | "bad_evidence" | "bad_formula" | "bad_invite" | "bad_name" | "cell_deleted" | "cell_moved" | "cell_repeated" | "conflict" | "fenced" | "forbidden" | "formula_protected" | "history_changed" | "indivisible" | "last_host" | "last_sheet" | "locked" | "merged" | "name_taken" | "not_found" | "op_id_reused" | "over_limit" | "proposal_changed" | "room_draft" | "room_ended" | "unchanged" | "would_break";
  message: string;
  cells: Array<Obstacle>;
  ok: false;
  op_id: string;
};

export type Reject = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  proposal: string;
  version?: number | null;
  part?: Part | null;
  type: "reject";
  reason?: string | null;
};

export type RemoveAgent = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "remove_agent";
  name: string;
};

export type RemoveChart = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "remove_chart";
  chart: number;
  base_version: number;
};

export type RemoveCheckpoint = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "remove_checkpoint";
  name: string;
};

export type RemoveDocument = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "remove_document";
  document: string;
};

export type RemoveParticipant = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "remove_participant";
  name: string;
};

export type RenameSheet = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "rename_sheet";
  sheet: string;
  name: string;
};

export type Replace = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "replace";
  find: string;
  replacement: string;
  range?: string | null;
  match_case?: boolean;
  whole_cell?: boolean;
};

export type ReplyRecorded = {
  version: number;
  at: string;
  author: Author;
  type: "reply_recorded";
  run: string;
  spent: Spent;
};

export type ReplyToThread = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "reply";
  thread: number;
  text: string;
};

export type Reshaping = {
  what: "rows" | "columns" | "sheet" | "name" | "chart";
  change: "added" | "removed" | "renamed" | "redefined" | "sorted";
  summary: string;
  sheet: string | null;
  at: number | null;
  count: number | null;
};

export type Resize = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  sheet: string;
  at: number;
  count?: number;
  type: "resize_rows" | "resize_columns";
  size: number | null;
};

export type Restore = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "restore";
  version: number;
  range?: string | null;
};

export type Result = {
  cell: string;
  value: boolean | number | string | CellError | null;
  spilled_from: string | null;
  flagged: boolean;
};

export type Reversal = {
  how: "undo" | "restore";
  by: Author;
  versions: Array<number>;
  run: string | null;
  summary: string;
};

export type ReviewSet = {
  version: number;
  at: string;
  author: Author;
  type: "review_set";
  on: boolean;
};

export type RevokeInvites = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "revoke_invites";
};

export type RoomEvent = EditApplied | ProposalEvent | LockEvent | CheckpointEvent | ReviewSet | RecheckSet | SpendingCapSet | MemberEvent | InvitesRevoked | StageSet | ListedSet | LocaleSet | Said | ThreadEvent | RunRequested | RunEvent | ReplyRecorded | StepRecorded | RunEnded | FormulaFailed | DocumentEvent | TieEvent | Hidden;

export type RoomStage = {
  stage: "draft" | "live" | "ended";
};

export type Run = {
  answer: string | null;
  reason: string | null;
  confidence: "high" | "medium" | "low" | null;
  citations: Array<AnswerCitation>;
  grounded_count: number;
  verification: Verification | null;
  id: string;
  version: number;
  text: string;
  asked_by: Author;
  status: "queued" | "running" | "ok" | "partial" | "error" | "handoff" | "cancelled";
  steps: Array<Step>;
  frame: ReasoningFrame | null;
  proposals: Array<string>;
  priority: "normal" | "background";
  not_before: string | null;
  attempts: number;
  spent: Spent;
  continued: number | null;
  edits: Array<number>;
  decisions: Array<Decided>;
};

export type RunEnded = {
  answer: string | null;
  reason: string | null;
  confidence: "high" | "medium" | "low" | null;
  citations: Array<AnswerCitation>;
  grounded_count: number;
  verification: Verification | null;
  version: number;
  at: string;
  author: Author;
  type: "run_ended";
  run: string;
  status: "ok" | "partial" | "error" | "handoff" | "cancelled";
  spent: Spent | null;
};

export type RunEvent = {
  version: number;
  at: string;
  author: Author;
  type: "run_claimed" | "run_continued" | "run_released";
  run: string;
};

export type RunRequested = {
  version: number;
  at: string;
  author: Author;
  type: "run_requested";
  run: string;
  frame: ReasoningFrame | null;
  text: string;
  priority: "normal" | "background";
  not_before: string | null;
};

export type Said = {
  version: number;
  at: string;
  author: Author;
  type: "message_said";
  text: string;
  attachments: Array<string>;
};

export type Say = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "say";
  text: string;
  attachments?: Array<string>;
};

export type Select = {
  type: "select";
  range: string | null;
};

export type Selections = {
  type: "selections";
  selections: Record<string, string | null>;
};

export type Series = {
  name: Plotted | null;
  points: Array<Plotted>;
};

export type ServerFrame = Snapshot | Events | Watched | Values | Answer | Sheets | Locks | Proposals | Presence | Attendance | Selections | Draft | Progress | Status | Problem;

export type SetDocumentKind = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "set_document_kind";
  document: string;
  kind: "document" | "filing" | "news" | "web_page" | "passage";
};

export type SetListed = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "set_listed";
  on: boolean;
};

export type SetLocale = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "set_locale";
  locale: string;
};

export type SetRecheck = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "set_recheck";
  on: boolean;
};

export type SetReview = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "set_review";
  on: boolean;
};

export type SetRole = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "set_role";
  name: string;
  role: "host" | "member" | "viewer";
};

export type SetSpendingCap = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "set_spending_cap";
  dollars: number | null;
};

export type SetStage = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "set_stage";
  stage: "draft" | "live" | "ended";
};

export type SettleThread = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  type: "resolve_thread" | "reopen_thread";
  thread: number;
};

export type Sheet = {
  id: number;
  name: string;
  rows: number;
  columns: number;
  arrangement: Arrangement;
};

export type Sheets = {
  type: "sheets";
  sheets: Array<Sheet>;
  names: Array<Name>;
};

export type SheetsAt = {
  version: number;
  sheets: Array<Sheet>;
  names: Array<Name>;
};

export type Side = {
  cell: string;
  value: boolean | number | string | CellError | null;
  formula: string | null;
  format: string | null;
  author: Author | null;
};

export type SignOff = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  type: "sign_off";
  cell: string;
};

export type Snapshot = {
  type: "snapshot";
  you: Member;
  room: Outline;
  chat: Array<Message>;
  runs: Array<Run>;
  history_changed: boolean;
};

export type Sort = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "sort";
  range: string;
  by: Array<SortKey>;
};

export type SortKey = {
  column: string;
  descending?: boolean;
};

export type SpendingCapSet = {
  version: number;
  at: string;
  author: Author;
  type: "spending_cap_set";
  dollars: number | null;
};

export type Spent = {
  steps: number;
  seconds: number;
  tokens: number;
  dollars: number;
  priced: boolean;
};

export type StageSet = {
  version: number;
  at: string;
  author: Author;
  type: "stage_set";
  stage: "draft" | "live" | "ended";
};

export type Status = {
  type: "status";
  can_save: boolean;
  calculating: boolean;
};

export type Step = {
  index: number;
  tool: string;
  title: string;
  arguments: Record<string, JsonValue>;
  status: "running" | "ok" | "refused" | "error" | "stopped";
  summary: string;
  proposal: string | null;
  proposals: Array<string>;
  duration_ms: number | null;
  touched: Array<Touched>;
  counts: Record<string, number>;
  truncated: boolean;
  read_prose: boolean;
  effects: Array<Effect>;
};

export type StepRecorded = {
  version: number;
  at: string;
  author: Author;
  type: "step_recorded";
  run: string;
  step: Step;
  spent: Spent | null;
};

export type Stop = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "stop";
  run: string;
};

export type Style = {
  start: number;
  end: number;
  style: "bold" | "italic";
};

export type Styled = {
  start: number;
  end: number;
  style: "bold" | "italic";
};

export type Supersede = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "supersede";
  document: string;
  by: string | null;
};

export type Table = {
  rows: Array<Array<string>>;
  header_rows: number;
  columns: Array<string>;
  unit: string | null;
  scale: number | null;
};

export type TextBlock = {
  kind: "heading" | "paragraph" | "table";
  text: string;
  table: Table | null;
  page: number | null;
  heading: string | null;
};

export type Thread = {
  id: number;
  cell: string | null;
  was: string | null;
  label: string | null;
  comments: Array<CellComment>;
  resolved_by: Author | null;
  resolved_at: string | null;
};

export type ThreadEvent = {
  version: number;
  at: string;
  author: Author;
  type: "commented" | "thread_resolved" | "thread_reopened";
  thread: number;
  cell: string;
  text: string | null;
};

export type Threads = {
  version: number;
  threads: Array<Thread>;
};

export type Tie = {
  cell: string;
  label: string | null;
  value: boolean | number | string | CellError | null;
  format: string | null;
  status: "agrees" | "differs" | "no_source" | "linked";
  stale: boolean;
  citation: Citation | null;
  source_value: number | null;
  difference: number | null;
  note: string | null;
  marked_by: Author;
  signed_by: Author | null;
  signed_at: string | null;
  lapsed_by: Author | null;
  lapsed_at: string | null;
};

export type TieEvent = {
  version: number;
  at: string;
  author: Author;
  type: "ties_marked" | "signed_off" | "tie_removed";
  cell: string | null;
  count: number;
};

export type Ties = {
  version: number;
  ties: Array<Tie>;
};

export type Token = {
  token: string;
};

export type Totals = {
  version: number;
  count: number;
  numbers: number;
  sum: number | CellError;
  format: string | null;
};

export type Touched = {
  kind: "message" | "document" | "cell" | "block";
  id: string;
  label: string;
  wrote: boolean;
};

export type TypedChange = {
  cell: string;
  base_version: number;
  format?: string | null;
  style?: CellStyle | null;
  typed: string;
  copied_from?: string | null;
};

export type Undo = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of?: number;
  reason?: string | null;
  inputs?: Array<string>;
  evidence?: Array<Quote>;
  extends?: string | null;
  replaces?: string | null;
  propose?: boolean;
  type: "undo";
  version?: number | null;
  run?: string | null;
};

export type Unlink = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  type: "unlink";
  cell: string;
};

export type Unlock = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  as_of: number;
  type: "unlock";
  range: string;
};

export type ValueChange = {
  cell: string;
  base_version: number;
  format?: string | null;
  style?: CellStyle | null;
  value: boolean | number | string | null;
};

export type Values = {
  type: "values";
  version: number;
  results: Array<Result> | null;
};

export type Verification = {
  passed: boolean;
  checks: Array<Check>;
};

export type VersionAt = {
  version: number;
};

export type Visitor = {
  may_create: boolean;
  name: string | null;
};

export type Watch = {
  type: "watch";
  ranges: Array<string>;
};

export type Watched = {
  type: "watched";
  ranges: Array<string>;
  cells: Array<Cell>;
  values_version: number;
};

export type Why = {
  since: number;
  until: number;
  moved: boolean;
  cell: Cause;
  inputs: Array<Cause>;
  caveats: Array<"untraced" | "volatile" | "reshaped" | "sorted" | "from_file">;
  total: number;
  next: number | null;
};

export type Withdraw = {
  op_id: string;
  after?: string | null;
  history?: string | null;
  type: "withdraw";
  proposal: string;
  reason?: string | null;
};

export type Write = {
  version: number;
  value: boolean | number | string | CellError | null;
  formula: string | null;
  author: Author;
  at: string;
  reason: string | null;
  asked_by: Author | null;
  approved_by: Author | null;
  approval_reason: string | null;
  evidence: Array<Citation>;
  reverts: Reversal | null;
  moved: Moved | null;
  elsewhere: string | null;
};
