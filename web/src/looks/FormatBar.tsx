import { memo, type KeyboardEvent, type ReactNode } from "react";

import { dataMenu } from "../desk/dataActions";
import type { Desk } from "../desk/desk";
import { focusSheet } from "../grid/CellInput";
import { Icon } from "../Icon";
import type { CellStyle } from "../protocol";
import type { MenuGroups } from "../room/Menu";
import { MenuButton } from "../room/MenuButton";
import { size } from "../sheet/address";
import { display } from "../sheet/display";
import { borderItems } from "./actions";
import type { Looks } from "./looks";
import { NUMBER_FORMATS } from "./numberFormats";

const COLOURS = {
  color: {
    "Blue (input)": "#0000ff",
    "Green (link)": "#007a33",
    Red: "#c00000",
    Orange: "#c55a11",
    Purple: "#7030a0",
    Navy: "#1f3864",
    Grey: "#6b6b6b",
    White: "#ffffff",
  },
  fill: {
    Yellow: "#fff2cc",
    Green: "#e2efda",
    Blue: "#ddebf7",
    Red: "#fce4d6",
    Grey: "#ededed",
    "Bright yellow": "#ffff00",
    "Dark green": "#17694f",
    Navy: "#1f3864",
  },
};
const ALIGNS = { left: "Align left", center: "Centre", right: "Align right" } as const;
const VALIGNS = { top: "Top", middle: "Middle", bottom: "Bottom" } as const;

export function FormatBar({ desk }: { desk: Desk }) {
  const { style, format } = desk.looks.active ?? {};
  const { currency } = desk.joined.replica.room.conventions;
  return (
    <Tools
      desk={desk}
      style={style}
      format={format}
      isMerged={desk.looks.isMerged}
      currency={currency}
    />
  );
}

interface ToolsProps {
  desk: Desk;
  style: CellStyle | null | undefined;
  format: string | null | undefined;
  isMerged: boolean;
  currency: string;
}

const Tools = memo(function Tools({ desk, style, format, isMerged, currency }: ToolsProps) {
  const { looks } = desk;
  const named = Object.entries(NUMBER_FORMATS).find(([, code]) => code === (format ?? "General"));
  const toggle = (key: "bold" | "italic" | "underline", label: string) => (
    <Tool label={label} keys={`Ctrl+${label[0]}`} on={!!style?.[key]} run={() => looks.toggle(key)}>
      <span className={key}>{label[0]}</span>
    </Tool>
  );
  return (
    <div className="format-bar" role="toolbar" aria-label="Formatting" onKeyDown={moveFocus}>
      <Chooser
        label={`Number format: ${named?.[0] ?? "Custom"}`}
        items={() => formatItems(looks)}
        isFirst
      >
        <span className="number-format">{named?.[0] ?? "Custom"}</span>
      </Chooser>
      <Tool label="Currency" keys="Ctrl+Shift+4" run={() => looks.currency()}>
        {currency}
      </Tool>
      <Tool
        label="Percent"
        keys="Ctrl+Shift+5"
        run={() => looks.format({ format: NUMBER_FORMATS.Percent })}
      >
        %
      </Tool>
      <Tool label="Fewer decimals" run={() => looks.decimals(-1)}>
        <Icon name="decimals-fewer" />
      </Tool>
      <Tool label="More decimals" run={() => looks.decimals(1)}>
        <Icon name="decimals-more" />
      </Tool>
      <hr />
      {toggle("bold", "Bold")}
      {toggle("italic", "Italic")}
      {toggle("underline", "Underline")}
      <Chooser label="Text colour" items={() => colourItems(looks, "color")}>
        <span className="coloured" style={{ borderColor: style?.color ?? undefined }}>
          A
        </span>
      </Chooser>
      <Chooser label="Fill colour" items={() => colourItems(looks, "fill")}>
        <span className="swatch" style={{ background: style?.fill ?? undefined }} />
      </Chooser>
      <Chooser label="Borders" items={() => borderItems(looks)}>
        <Icon name="borders" />
      </Chooser>
      <hr />
      {(["left", "center", "right"] as const).map((align) => {
        const isOn = style?.align === align;
        const run = () => looks.format(isOn ? { clear: ["align"] } : { style: { align } });
        return (
          <Tool key={align} label={ALIGNS[align]} on={isOn} run={run}>
            <Icon name={`align-${align}`} />
          </Tool>
        );
      })}
      <Chooser label="Vertical alignment and indent" items={() => placingItems(looks)}>
        <Icon name="valign" />
      </Chooser>
      <Tool label="Wrap text" on={!!style?.wrap} run={() => looks.toggle("wrap")}>
        <Icon name="wrap" />
      </Tool>
      <Tool
        label="Merge cells"
        on={isMerged}
        run={() =>
          size(looks.area) > 1 ? looks.toggleMerge() : desk.tell("First select the cells to merge.")
        }
      >
        <Icon name="merge" />
      </Tool>
      <hr />
      <Tool label="Clear formats" run={() => looks.format({ clear: "all" })}>
        <Icon name="unformat" />
      </Tool>
      <hr />
      <Chooser label="Data" items={() => dataMenu(desk)}>
        Data
      </Chooser>
    </div>
  );
});

function formatItems(looks: Looks): MenuGroups {
  const value = looks.active?.value;
  const sample = typeof value === "number" ? value : 1234.5;
  return [
    Object.entries(NUMBER_FORMATS).map(([label, format]) => ({
      label,
      keys: display(sample, format),
      run: () => looks.format({ format }),
    })),
  ];
}

function colourItems(looks: Looks, key: keyof typeof COLOURS): MenuGroups {
  return [
    [
      {
        label: key === "fill" ? "No fill" : "Automatic",
        run: () => looks.format({ clear: [key] }),
      },
    ],
    Object.entries(COLOURS[key]).map(([label, swatch]) => ({
      label,
      swatch,
      run: () => looks.format({ style: { [key]: swatch } }),
    })),
  ];
}

function placingItems(looks: Looks): MenuGroups {
  const indent = (by: number) => () =>
    looks.format({ style: { indent: Math.max((looks.active?.style?.indent ?? 0) + by, 0) } });
  return [
    (["top", "middle", "bottom"] as const).map((valign) => ({
      label: VALIGNS[valign],
      run: () => looks.format({ style: { valign } }),
    })),
    [
      { label: "Indent", run: indent(1) },
      { label: "Outdent", run: indent(-1) },
    ],
  ];
}

interface ToolProps {
  label: string;
  keys?: string;
  on?: boolean;
  run: () => void;
  children: ReactNode;
}

/** A click leaves the focus in the sheet. From the keyboard it stays in the bar, until Escape. */
function Tool({ label, keys, on, run, children }: ToolProps) {
  return (
    <button
      className="quiet"
      tabIndex={-1}
      aria-label={label}
      aria-pressed={on}
      title={keys ? `${label} (${keys})` : label}
      onMouseDown={(event) => event.preventDefault()}
      onClick={run}
    >
      {children}
    </button>
  );
}

interface ChooserProps {
  label: string;
  items: () => MenuGroups;
  isFirst?: boolean;
  children: ReactNode;
}

function Chooser({ label, items, isFirst, children }: ChooserProps) {
  return (
    <MenuButton
      tabIndex={isFirst ? 0 : -1}
      aria-label={label}
      title={label}
      onMouseDown={(event) => event.preventDefault()}
      items={items}
    >
      {children}
      <Icon name="down" />
    </MenuButton>
  );
}

function moveFocus({ key, target, currentTarget }: KeyboardEvent<HTMLElement>) {
  const tools = [...currentTarget.querySelectorAll<HTMLElement>(":scope > button")];
  const at = tools.findIndex((tool) => tool === target);
  const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (at >= 0 && by) tools.at((at + by) % tools.length)?.focus();
  if (at >= 0 && key === "Escape") focusSheet();
}
