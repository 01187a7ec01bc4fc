import { useEffect, useMemo, useState } from "react";

import type { Cursor } from "../desk/cursor";
import type { Desk } from "../desk/desk";
import { FillHandle } from "../fill/FillHandle";
import { FilterMarks } from "../filter/FilterMarks";
import { SizeDialog } from "../looks/SizeDialog";
import { Menu, offered, type MenuAt } from "../room/Menu";
import { covers, corner, keyOf, span, type Area, type Place } from "../sheet/address";
import { Pointed } from "../why/Pointed";
import { cellMenu } from "./cellMenu";
import { CellInput, focusSheet } from "./CellInput";
import { FrozenRows } from "./FrozenRows";
import { extent, FIRST_VIEW, HEADER_PX } from "./geometry";
import { GlideGrid } from "./GlideGrid";
import { Marks } from "./Marks";
import { RowEdges } from "./RowEdges";
import { usePalette } from "./theme";

/** One sheet: the canvas, what is marked over it, and the cell being typed in. */
export function Grid({ desk }: { desk: Desk }) {
  const { sheet, cursor, session, joined, looks } = desk;
  const { geometry } = looks;
  const palette = usePalette();
  const [region, setRegion] = useState(FIRST_VIEW);
  const viewport = useMemo(() => geometry.viewport(region), [geometry, region]);
  const [menu, setMenu] = useState<MenuAt>();
  const { rows, columns, gutterPx } = extent(
    Math.max(sheet.rows, cursor.active.row, desk.reveal?.row ?? 0, viewport.bottom),
    Math.max(sheet.columns, cursor.active.column, desk.reveal?.column ?? 0, viewport.right),
  );
  const locate = (area: Area) =>
    area.sheet === sheet.name ? geometry.rectOf(area, viewport) : undefined;
  const type = { family: palette.font, points: sheet.arrangement.font_size };

  useEffect(() => {
    const panes = geometry.panes(viewport).map((box) => ({ ...box, sheet: sheet.name }));
    session.watch([...panes, span(cursor.active)]);
    looks.fit(viewport, type);
    session.select(cursor.area);
  });
  // No event says that the inputs of an agent's value have changed, so the selected one is reread.
  const active = joined.view.cell(cursor.active);
  const derived = active?.author?.kind === "agent" && !active.formula && keyOf(cursor.active);
  const { version } = joined.replica.room;
  useEffect(() => {
    if (derived) session.refresh();
  }, [session, derived, version]);

  const shared = {
    canvas: {
      palette,
      geometry,
      type,
      locale: joined.replica.room.locale,
      cellAt: (place: Place) => desk.shading.shaded(looks.cell(place), palette),
    },
    gutterPx,
    cursor,
    onSelect: (next: Cursor) => {
      desk.select(next);
      focusSheet();
    },
    onOpen: () => desk.editor.draft ?? desk.editor.open(desk.cursor.active),
    onMenu: (area: Area, x: number, y: number) => {
      desk.editor.commit();
      if (!covers(desk.cursor.area, area)) desk.select({ area, active: corner(area) });
      setMenu({ x, y });
    },
  };
  const { top, left } = geometry.frozenPx;

  return (
    <div className="grid">
      {/* The grid takes the focus on a click, but keys must go to the cell's input. */}
      <div className="grid-canvas" onFocus={focusSheet}>
        <GlideGrid
          {...shared}
          viewport={viewport}
          rows={rows}
          columns={columns}
          reveal={desk.reveal}
          onScroll={setRegion}
          onResize={(column, px) => looks.drag("columns", column, px)}
          onResized={() => looks.drop()}
        />
        {top > 0 && <FrozenRows {...shared} viewport={viewport} />}
        {!desk.joined.replica.isReadOnly && (
          <RowEdges looks={looks} geometry={geometry} viewport={viewport} gutterPx={gutterPx} />
        )}
      </div>
      <div className="grid-marks" style={{ top: HEADER_PX, left: gutterPx }}>
        {top > 0 && (
          <div className="frozen-edge" style={{ top: top - 1, width: "100%", height: 1 }} />
        )}
        {left > 0 && (
          <div className="frozen-edge" style={{ left: left - 1, width: 1, height: "100%" }} />
        )}
        <Marks desk={desk} locate={locate} />
        <FilterMarks desk={desk} locate={locate} />
        {!desk.joined.replica.isReadOnly && (
          <FillHandle desk={desk} locate={locate} viewport={viewport} />
        )}
        <Pointed desk={desk} locate={locate} viewport={viewport} />
        <CellInput
          desk={desk}
          locate={locate}
          pageRows={Math.max(region.height - geometry.frozen.row - 2, 1)}
          onMenu={setMenu}
        />
      </div>
      <SizeDialog desk={desk} />
      {menu && (
        <Menu
          at={menu}
          items={offered(cellMenu(desk), desk.joined.replica.isReadOnly)}
          onClose={() => setMenu(undefined)}
        />
      )}
    </div>
  );
}
