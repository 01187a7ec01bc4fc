import { useLayoutEffect, useRef, type MouseEvent, type PointerEvent } from "react";

import { cursorAt, type Cursor } from "../desk/cursor";
import { COLUMNS_MAX } from "../protocol";
import { isWholeRows, span, type Area } from "../sheet/address";
import { HEADER_PX, type Viewport } from "./geometry";
import { paintCell, paintHeading, type Canvas } from "./paint";

interface Props {
  canvas: Canvas;
  viewport: Viewport;
  gutterPx: number;
  cursor: Cursor;
  onSelect: (cursor: Cursor) => void;
  onOpen: () => void;
  onMenu: (area: Area, x: number, y: number) => void;
}

/** The grid can freeze only columns, so frozen rows have a canvas of their own, laid over it. */
export function FrozenRows({ canvas, viewport, gutterPx, cursor, ...on }: Props) {
  const element = useRef<HTMLCanvasElement>(null);
  const { geometry } = canvas;
  const { sheet } = cursor.area;
  const scroller = () => element.current?.parentElement?.querySelector(".dvn-scroller");

  useLayoutEffect(() => {
    const ctx = element.current?.getContext("2d");
    if (!ctx) return;
    const [width, height] = [scroller()?.clientWidth ?? 0, geometry.frozenPx.top];
    Object.assign(ctx.canvas, {
      width: width * devicePixelRatio,
      height: height * devicePixelRatio,
    });
    Object.assign(ctx.canvas.style, { width: `${width}px`, height: `${height}px` });
    ctx.scale(devicePixelRatio, devicePixelRatio);
    paintRows(ctx, canvas, viewport, gutterPx, cursor.area);
  });

  /** The cell under the pointer, or over the gutter its whole row. */
  const under = ({ clientX, clientY, currentTarget }: MouseEvent): Cursor => {
    const { left, top } = currentTarget.getBoundingClientRect();
    const x = clientX - left - gutterPx;
    const { active, area } = cursorAt({ sheet, ...geometry.cellAt(x, clientY - top, viewport) });
    return { active, area: x < 0 ? { ...area, right: COLUMNS_MAX } : area };
  };
  const extend = (event: PointerEvent) => {
    const area = span(cursor.active, under(event).active);
    const across = isWholeRows(cursor.area) && { left: 1, right: COLUMNS_MAX };
    on.onSelect({ ...cursor, area: { ...area, ...across } });
  };

  return (
    <canvas
      ref={element}
      className="frozen-rows"
      style={{ top: HEADER_PX }}
      aria-hidden
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        if (event.shiftKey) extend(event);
        else on.onSelect(under(event));
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && extend(event)
      }
      onDoubleClick={on.onOpen}
      onContextMenu={(event) => {
        event.preventDefault();
        on.onMenu(under(event).area, event.clientX, event.clientY);
      }}
      onWheel={({ deltaX, deltaY }) => scroller()?.scrollBy(deltaX, deltaY)}
    />
  );
}

function paintRows(
  ctx: CanvasRenderingContext2D,
  canvas: Canvas,
  view: Viewport,
  gutterPx: number,
  selected: Area,
) {
  const { geometry, palette } = canvas;
  const { rows, columns, frozen } = geometry;
  const scrolledPx = geometry.scrolledX(view);
  // The frozen columns come last, to cover one that is scrolled partly under them.
  const inView = [...columns.shown(view.left, view.right + 1), ...columns.shown(1, frozen.column)];
  for (const row of rows.shown(1, frozen.row)) {
    const [y, height] = [rows.offset(row), rows.px(row)];
    for (const column of inView) {
      const x = gutterPx + columns.offset(column) - (column > frozen.column ? scrolledPx : 0);
      const rect = { x, y, width: columns.px(column), height };
      ctx.fillStyle = palette.surface;
      ctx.fillRect(x, y, rect.width, height);
      paintCell(ctx, rect, { sheet: selected.sheet, row, column }, canvas);
    }
    ctx.fillStyle = palette.ground;
    ctx.fillRect(0, y, gutterPx, height);
    const isSelected = isWholeRows(selected) && selected.top <= row && row <= selected.bottom;
    const heading = {
      title: String(row),
      isSelected,
      gap: rows.followsHidden(row) && ("top" as const),
    };
    paintHeading(ctx, { x: 0, y, width: gutterPx, height }, heading, palette);
  }
}
