import { download } from "../browser";
import type { Desk } from "../desk/desk";
import { Icon } from "../Icon";
import { MenuButton } from "../room/MenuButton";
import { formatBox, span } from "../sheet/address";
import { display } from "../sheet/display";
import { kindOf, KINDS } from "./nodes";
import type { Writing } from "./writing";

interface Props {
  desk: Desk;
  writing: Writing;
}

const STYLES = { bold: "Bold", italic: "Italic" };

export function Toolbar({ desk, writing }: Props) {
  const { editor } = writing;
  if (desk.joined.replica.isReadOnly) {
    return (
      <header role="toolbar" aria-label="Notebook tools">
        <Export desk={desk} />
      </header>
    );
  }
  return (
    <header role="toolbar" aria-label="Notebook tools">
      <select
        aria-label="Block type"
        value={kindOf(writing.node)}
        onChange={({ target: { value: kind } }) => {
          editor.commands.updateAttributes("block", { kind });
          editor.view.focus();
        }}
      >
        {Object.entries(KINDS).map(([kind, name]) => (
          <option key={kind} value={kind}>
            {name}
          </option>
        ))}
      </select>
      {Object.entries(STYLES).map(([style, name]) => (
        <button
          key={style}
          className={`quiet ${style}`}
          aria-label={name}
          aria-pressed={editor.isActive(style)}
          title={`${name} (Ctrl+${name[0]})`}
          onClick={() => editor.chain().focus().toggleMark(style).run()}
        >
          {name[0]}
        </button>
      ))}
      <QuoteCell desk={desk} writing={writing} />
      <Export desk={desk} />
    </header>
  );
}

function QuoteCell({ desk, writing }: Props) {
  const [{ active }, block] = [desk.cursor, desk.binder.current];
  const cell = desk.joined.view.cell(active);
  const shown = display(cell?.value ?? null, cell?.format);
  const obstacle = [
    !block && "Put the caret in a block first",
    !shown && "Select a filled cell in the sheet",
    cell?.unsaved && "That cell is not saved yet",
    block?.content.cells.some(({ changed }) => changed) && "Confirm this claim first",
  ].find((words) => typeof words === "string");
  const quote = () => {
    if (!block) return;
    if (!block.content.text.includes(shown)) {
      writing.editor.view.dispatch(writing.editor.state.tr.insertText(shown));
    }
    desk.binder.quote(block, active);
    writing.editor.view.focus();
  };
  return (
    <button
      className="quiet"
      disabled={!!obstacle}
      title={obstacle ?? `Make this a claim that is flagged if ${shown} changes`}
      onClick={quote}
    >
      <Icon name="link" /> Quote {formatBox(span(active))}
    </button>
  );
}

function Export({ desk }: { desk: Desk }) {
  const { manuscript, replica } = desk.joined;
  const item = (label: string, name: "notebook.md" | "notebook.docx") => ({
    label,
    run: () =>
      desk.attempt(async () =>
        download(`${replica.room.title} ${name}`, await desk.api.file(name)),
      ),
  });
  const items = [[item("Word (.docx)", "notebook.docx"), item("Markdown (.md)", "notebook.md")]];
  return (
    <MenuButton
      className="quiet export"
      disabled={!manuscript.blocks.some(({ saved }) => saved)}
      items={() => items}
    >
      <Icon name="download" /> Export
    </MenuButton>
  );
}
