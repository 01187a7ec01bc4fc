import { useEffect, useMemo, useRef, useState, type KeyboardEvent } from "react";

import { cursorAt } from "../desk/cursor";
import type { Desk } from "../desk/desk";
import { useRead } from "../desk/useRead";
import { focusSheet } from "../grid/CellInput";
import { extent, FIRST_VIEW, Geometry, HEADER_PX, type Viewport } from "../grid/geometry";
import { GlideGrid } from "../grid/GlideGrid";
import { Mark } from "../grid/Mark";
import { usePalette } from "../grid/theme";
import { Icon } from "../Icon";
import { COLUMNS_MAX, ROWS_MAX, type Sheet } from "../protocol";
import { Person } from "../room/Person";
import { formatArea, formatBox, holds, keyOf, parsePlace, span } from "../sheet/address";
import type { Area, Place } from "../sheet/address";
import { editable } from "../sheet/display";
import { blankOn } from "../sync/look";
import { called, type Moment } from "./past";

const TILE = { rows: 100, columns: 20 };
const MOVES: Partial<Record<string, [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-20, 0],
  PageDown: [20, 0],
};

/** The workbook at an earlier version, in place of the live one. Nothing here can write. */
export function PastSheet({ desk, moment }: { desk: Desk; moment: Moment }) {
  const { past, api } = desk;
  const { value, error, isFresh } = useRead(`${moment.version}`, () => api.sheets(moment.version));
  const [id, setId] = useState(desk.sheet.id);
  const sheets = (isFresh && value?.sheets) || [];
  const sheet = sheets.find((one) => one.id === id) ?? sheets[0];
  // So that Escape works while it loads, or if it cannot.
  const frame = useRef<HTMLElement>(null);
  useEffect(() => frame.current?.focus(), [moment.version]);
  const leave = () => {
    past.view(undefined);
    requestAnimationFrame(focusSheet);
  };
  return (
    <section
      ref={frame}
      className="past-sheet"
      tabIndex={-1}
      aria-label="Earlier version"
      onKeyDown={({ key }) => key === "Escape" && leave()}
    >
      <div className="banner" data-tone="warning" role="status">
        <Icon name="clock" />
        <div>
          <strong>You are viewing {called(moment)}.</strong> It is read-only.
        </div>
        <button onClick={() => past.compare({ before: moment })}>Compare with now</button>
        {!desk.joined.replica.isReadOnly && (
          <button onClick={() => past.askToRestore(moment)}>Restore all</button>
        )}
        <button className="primary" onClick={leave}>
          Back to now
        </button>
      </div>
      {sheet ? (
        <Cells key={`${moment.version} ${sheet.id}`} desk={desk} sheet={sheet} at={moment} />
      ) : (
        <p className="empty" role={error ? "alert" : "status"}>
          {error ?? (isFresh ? "The room had no sheet yet." : "Loading…")}
        </p>
      )}
      <div className="past-tabs" role="group" aria-label="Sheets at that version">
        {sheets.map((one) => (
          <button
            key={one.id}
            className="quiet"
            aria-pressed={one === sheet}
            onClick={() => setId(one.id)}
          >
            {one.name}
          </button>
        ))}
      </div>
    </section>
  );
}

/** Whole tiles around the view, so that a little scrolling asks for nothing. */
function around({ top, left, bottom, right }: Viewport, sheet: string): Area {
  const down = (at: number, by: number) => Math.max((Math.floor(at / by) - 1) * by, 0) + 1;
  const up = (at: number, by: number) => (Math.floor(at / by) + 2) * by;
  return {
    sheet,
    top: down(top, TILE.rows),
    left: down(left, TILE.columns),
    bottom: Math.min(up(bottom, TILE.rows), ROWS_MAX),
    right: Math.min(up(right, TILE.columns), COLUMNS_MAX),
  };
}

function Cells({ desk, sheet, at }: { desk: Desk; sheet: Sheet; at: Moment }) {
  const palette = usePalette();
  const keys = useRef<HTMLDivElement>(null);
  const [region, setRegion] = useState(FIRST_VIEW);
  const { arrangement } = sheet;
  // A screen with no room for them leaves the panes unfrozen.
  const geometry = useMemo(
    () => new Geometry(arrangement, { fitted: [], rows: [], columns: [] }, { width: 0, height: 0 }),
    [arrangement],
  );
  const viewport = geometry.viewport(region);
  const [cursor, setCursor] = useState(() => cursorAt({ sheet: sheet.name, row: 1, column: 1 }));
  const area = around(viewport, sheet.name);
  const { value, error } = useRead(formatArea(area), async () => {
    const { cells } = await desk.api.cells(formatArea(area), at.version);
    return { area, cells: new Map(cells.map((cell) => [keyOf(parsePlace(cell.cell)), cell])) };
  });
  const cellAt = (place: Place) =>
    value && holds(value.area, place)
      ? (value.cells.get(keyOf(place)) ?? blankOn(arrangement.backdrop, place))
      : undefined;
  const { active } = cursor;
  const { rows, columns, gutterPx } = extent(
    Math.max(sheet.rows, active.row),
    Math.max(sheet.columns, active.column),
  );
  const type = { family: palette.font, points: arrangement.font_size };
  const cell = cellAt(active);
  const focus = () => keys.current?.focus();
  const move = (event: KeyboardEvent) => {
    const by = MOVES[event.key];
    if (!by) return;
    event.preventDefault();
    setCursor(cursorAt(geometry.step(active, ...by)));
  };
  useEffect(focus, []);
  return (
    <>
      <div
        ref={keys}
        className="past-cell"
        role="application"
        aria-label="The selected cell. Arrow keys move; Escape goes back to now."
        aria-live="polite"
        tabIndex={0}
        onKeyDown={move}
      >
        <b>{formatBox(span(active))}</b>
        <span dir="auto">{error ?? (cell && editable(cell))}</span>
        {cell?.author && <Person who={cell.author} members={desk.joined.replica.room.members} />}
      </div>
      <div className="stage">
        <div className="grid">
          <div className="grid-canvas" onFocus={focus}>
            <GlideGrid
              canvas={{ palette, geometry, type, locale: desk.joined.replica.room.locale, cellAt }}
              viewport={viewport}
              rows={rows}
              columns={columns}
              gutterPx={gutterPx}
              cursor={cursor}
              reveal={active}
              onSelect={setCursor}
              onOpen={focus}
              onMenu={focus}
              onScroll={setRegion}
              onResize={focus}
              onResized={focus}
            />
          </div>
          <div className="grid-marks" style={{ top: HEADER_PX, left: gutterPx }}>
            <Mark kind="range" rect={geometry.rectOf(cursor.area, viewport)} />
            <Mark kind="active" rect={geometry.rectOf(span(active), viewport)} />
          </div>
        </div>
      </div>
    </>
  );
}
