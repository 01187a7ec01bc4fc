import { memo, useEffect, useRef, useState } from "react";

import type { Looks } from "../looks/looks";
import { HEADER_PX, type Geometry, type Viewport } from "./geometry";

const ROW_MIN_PX = 6;
const REST_MS = 100;

interface Props {
  looks: Looks;
  geometry: Geometry;
  viewport: Viewport;
  gutterPx: number;
}

/** The lower edge of each row's number, to drag. The rows' menu does the same by keyboard. */
export const RowEdges = memo(function RowEdges({ looks, geometry, viewport, gutterPx }: Props) {
  const grabbed = useRef({ y: 0, px: 0 });
  // Nobody grabs an edge while it scrolls past, so they are left out until the view rests.
  const scrolled = `${viewport.top} ${viewport.dy}`;
  const [rested, setRested] = useState(scrolled);
  useEffect(() => {
    const timer = setTimeout(() => setRested(scrolled), REST_MS);
    return () => clearTimeout(timer);
  }, [scrolled]);
  if (scrolled !== rested) return null;

  const { rows, frozen } = geometry;
  const inView = new Set([
    ...rows.shown(1, frozen.row),
    ...rows.shown(viewport.top, viewport.bottom),
  ]);
  const pxAt = (y: number) =>
    Math.max(Math.round(grabbed.current.px + y - grabbed.current.y), ROW_MIN_PX);
  return (
    <div className="row-edges" style={{ top: HEADER_PX, width: gutterPx }} aria-hidden>
      {[...inView].map((row) => {
        const rect = geometry.rectOf(
          { top: row, bottom: row, left: 1, right: geometry.columns.most },
          viewport,
        );
        return (
          rect && (
            <div
              key={row}
              style={{ top: rect.top + rect.height }}
              onMouseDown={(event) => event.preventDefault()}
              onPointerDown={({ currentTarget, pointerId, clientY }) => {
                currentTarget.setPointerCapture(pointerId);
                grabbed.current = { y: clientY, px: rows.px(row) };
              }}
              onPointerMove={({ currentTarget, pointerId, clientY }) =>
                currentTarget.hasPointerCapture(pointerId) && looks.drag("rows", row, pxAt(clientY))
              }
              onLostPointerCapture={() => looks.drop()}
              onDoubleClick={() => looks.resize("rows", [row, row], null)}
            />
          )
        );
      })}
    </div>
  );
});
