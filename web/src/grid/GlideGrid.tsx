/**
 * The only user of Glide Data Grid's component. It draws, scrolls and selects with the mouse.
 * Keys and typing are ours: its editor drops a first key and breaks IME composition.
 */

import * as glide from "@glideapps/glide-data-grid";
import {
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";

import type { Cursor } from "../desk/cursor";
import { ROWS_MAX } from "../protocol";
import { columnName, isWholeColumns, isWholeRows, span, WHOLE_SHEET } from "../sheet/address";
import type { Area, Place } from "../sheet/address";
import type { Seen } from "../sync/view";
import { HEADER_PX, ROW_PX, type Geometry, type Region, type Viewport } from "./geometry";
import { paintCell, paintHeading, textIn, type Canvas } from "./paint";
import type { Ruler } from "./ruler";
import { Steady } from "./steady";
import type { Palette } from "./theme";
import { useLagging } from "./useLagging";

const NO_IMAGES: glide.ImageWindowLoader = {
  setWindow: () => undefined,
  loadOrGetImage: () => undefined,
  setCallback: () => undefined,
};
const NO_CLIPBOARD = { copy: false, cut: false, paste: false };

interface Props {
  canvas: Canvas;
  viewport: Viewport;
  rows: number;
  columns: number;
  gutterPx: number;
  cursor: Cursor;
  reveal: Place | undefined;
  onSelect: (cursor: Cursor) => void;
  onOpen: () => void;
  /** With the cell, row or column under the pointer. */
  onMenu: (area: Area, x: number, y: number) => void;
  onScroll: (region: Region) => void;
  onResize: (column: number, px: number) => void;
  onResized: () => void;
}

export function GlideGrid({ rows, columns, gutterPx, cursor, reveal, onScroll, ...on }: Props) {
  const [steady] = useState(() => new Steady(on.canvas));
  const canvas = steady.take(on.canvas, on.viewport);
  const grid = useRef<glide.DataEditorRef>(null);
  const isOpeningMenu = useRef(false);
  const { sheet } = cursor.area;
  const { geometry, palette } = canvas;
  const placeAt = (item: glide.Item) => placeOf(item, sheet, geometry);
  const [down, across] = [geometry.rows.index(rows + 1), geometry.columns.index(columns + 1)];
  const titled = useMemo(
    () =>
      geometry.columns
        .shown(1, columns)
        .map((column) => ({ title: columnName(column), width: geometry.columns.px(column) })),
    [geometry, columns],
  );
  const [given, give] = useLagging(cursor);
  const selection = useMemo(
    () => toGlide(given, geometry, down, across),
    [given, geometry, down, across],
  );
  const rowHeight = useMemo(() => {
    const ruler = geometry.rows;
    return ruler.isEven ? ROW_PX : (y: number) => ruler.px(ruler.position(y));
  }, [geometry]);
  const renderers = useMemo(() => renderersFor(geometry, palette), [geometry, palette]);

  const scrollTo = useEffectEvent(({ row, column }: Place) => {
    const [x, y] = [geometry.columns.index(column), geometry.rows.index(row)];
    const direction = row <= geometry.frozen.row ? "horizontal" : "both";
    // The grid knows nothing of the frozen rows, which lie over it.
    const [cell, header] = [grid.current?.getBounds(x, y), grid.current?.getBounds(x, -1)];
    const coveredPx = geometry.frozenPx.top;
    const isCovered = cell && header && cell.y < header.y + HEADER_PX + coveredPx;
    grid.current?.scrollTo(x, y, direction, 0, isCovered ? coveredPx : 0);
  });
  useEffect(() => {
    if (reveal?.sheet !== sheet) return;
    // A frame later, because the grid may first have to measure itself or grow.
    const frame = requestAnimationFrame(() => scrollTo(reveal));
    return () => cancelAnimationFrame(frame);
  }, [reveal, sheet]);

  const isPatching = useRef(false);
  useLayoutEffect(() => {
    const cells = steady.outdated.splice(0).map(({ row, column }) => ({
      cell: [geometry.columns.index(column), geometry.rows.index(row)] as const,
    }));
    isPatching.current = true;
    if (cells.length > 0) grid.current?.updateCells(cells);
    isPatching.current = false;
  });

  const content = useCallback(
    (item: glide.Item) => contentOf(canvas.cellAt(placeOf(item, sheet, canvas.geometry))),
    [canvas, sheet],
  );

  // Given another function, the grid measures itself again, which lays out the whole page.
  const scrolled = useCallback(
    ({ x, y, width, height }: glide.Rectangle, dx: number, dy: number) =>
      onScroll({ x, y, width, height, dx, dy }),
    [onScroll],
  );

  const menu = (
    item: glide.Item,
    event: glide.CellClickedEventArgs | glide.HeaderClickedEventArgs,
  ) => {
    event.preventDefault();
    // The grid goes on to select one cell, even for a click on a row's number.
    isOpeningMenu.current = true;
    queueMicrotask(() => (isOpeningMenu.current = false));
    const { row, column } = placeAt(item);
    const lines = {
      ...(row > 0 && { top: row, bottom: row }),
      ...(column > 0 && { left: column, right: column }),
    };
    const { bounds, localEventX, localEventY } = event;
    on.onMenu({ sheet, ...WHOLE_SHEET, ...lines }, bounds.x + localEventX, bounds.y + localEventY);
  };

  return (
    <glide.DataEditorCore
      ref={grid}
      width="100%"
      height="100%"
      theme={palette.grid}
      renderers={renderers}
      imageWindowLoader={NO_IMAGES}
      keybindings={NO_CLIPBOARD}
      columns={titled}
      rows={down}
      freezeColumns={geometry.columns.index(geometry.frozen.column + 1)}
      rowHeight={rowHeight}
      headerHeight={HEADER_PX}
      minColumnWidth={10}
      maxColumnWidth={1920}
      rowMarkers={{ kind: "clickable-number", width: gutterPx, theme: palette.gutter }}
      smoothScrollX
      smoothScrollY
      fixedShadowX={false}
      fixedShadowY={false}
      verticalBorder={false}
      drawFocusRing={false}
      scrollToActiveCell={false}
      getCellContent={content}
      drawCell={({ ctx, rect, col, row }) => {
        // The grid wipes a patched cell except for its top and left edges.
        if (isPatching.current) {
          ctx.fillStyle = palette.surface;
          ctx.fillRect(rect.x, rect.y, rect.width, rect.height);
        }
        paintCell(ctx, rect, placeAt([col, row]), canvas);
      }}
      drawHeader={({ ctx, rect, column: { title }, columnIndex, isSelected }) => {
        const gap = geometry.columns.followsHidden(placeAt([columnIndex, 0]).column) && "left";
        paintHeading(ctx, rect, { title, isSelected, gap }, palette);
      }}
      gridSelection={selection}
      onGridSelectionChange={(picked) => {
        const next = fromGlide(picked, sheet, geometry, down);
        if (!next || isOpeningMenu.current) return;
        // A drag goes on from the cell that the grid has been given.
        give(next);
        on.onSelect(next);
      }}
      onCellClicked={(_, event) => event.isDoubleClick && on.onOpen()}
      onCellContextMenu={menu}
      onHeaderContextMenu={(x, event) => menu([x, -1], event)}
      onColumnResize={(_, px, x) => on.onResize(geometry.columns.position(x), px)}
      onColumnResizeEnd={on.onResized}
      onVisibleRegionChanged={scrolled}
    />
  );
}

/** A header is in row 0, and a row's number in column 0. */
function placeOf([x, y]: glide.Item, sheet: string, { rows, columns }: Geometry): Place {
  return { sheet, row: rows.position(y), column: columns.position(x) };
}

function contentOf(cell: Seen | undefined): glide.GridCell {
  if (!cell) return { kind: glide.GridCellKind.Loading, allowOverlay: false };
  const text = textIn(cell);
  return { kind: glide.GridCellKind.Text, allowOverlay: false, data: text, displayData: text };
}

/** The grid numbers the rows that it is given, which leave out the hidden ones. */
function renderersFor({ rows }: Geometry, palette: Palette) {
  const marker: typeof glide.markerCellRenderer = {
    ...glide.markerCellRenderer,
    drawPrep: undefined,
    draw: ({ ctx, rect, row: y, cell }) => {
      const row = rows.position(y);
      const gap = rows.followsHidden(row) && "top";
      paintHeading(ctx, rect, { title: String(row), isSelected: cell.checked, gap }, palette);
    },
  };
  const all = [glide.textCellRenderer, marker, glide.loadingCellRenderer];
  return all as glide.InternalCellRenderer<glide.InnerGridCell>[];
}

function toGlide(
  { active, area }: Cursor,
  { rows, columns }: Geometry,
  down: number,
  across: number,
): glide.GridSelection {
  const [x, y] = [columns.index(area.left), rows.index(area.top)];
  const right = Math.min(columns.index(area.right + 1), across);
  const bottom = Math.min(rows.index(area.bottom + 1), down);
  const none = glide.CompactSelection.empty();
  const range = { x, y, width: Math.max(right - x, 1), height: Math.max(bottom - y, 1) };
  const cell = [columns.index(active.column), rows.index(active.row)] as const;
  return {
    current: { cell, range, rangeStack: [] },
    rows: isWholeRows(area) ? none.add([y, bottom]) : none,
    columns: isWholeColumns(area) ? none.add([x, right]) : none,
  };
}

function fromGlide(
  picked: glide.GridSelection,
  sheet: string,
  geometry: Geometry,
  down: number,
): Cursor | undefined {
  const at = (x: number, y: number) => placeOf([x, y], sheet, geometry);
  if (picked.current) {
    const { x, y, width, height } = picked.current.range;
    const area = span(at(x, y), at(x + width - 1, y + height - 1));
    return { active: at(...picked.current.cell), area };
  }
  if (picked.rows.length + picked.columns.length === 0) return undefined;
  const ends = (lines: glide.CompactSelection, ruler: Ruler) => {
    const [first, last] = [lines.first(), lines.last()];
    if (first === undefined || last === undefined) return [1, ruler.most] as const;
    return [ruler.position(first), ruler.position(last)] as const;
  };
  const [top, bottom] =
    picked.rows.length === down ? [1, ROWS_MAX] : ends(picked.rows, geometry.rows);
  const [left, right] = ends(picked.columns, geometry.columns);
  return { active: { sheet, row: top, column: left }, area: { sheet, top, left, bottom, right } };
}
