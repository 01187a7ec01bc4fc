import { memo } from "react";

const PATHS = {
  activity: "M1.5 8h3l2-5 3 10 2-5h3",
  agent: "M8 1.5 9.7 6.3 14.5 8 9.7 9.7 8 14.5 6.3 9.7 1.5 8 6.3 6.3Z",
  alert: "M8 2 14.5 13.5H1.5ZM8 6.5v3M8 11.5v.01",
  "align-center": "M2.5 4h11M5 8h6M3.5 12h9",
  "align-left": "M2.5 4h11M2.5 8h6M2.5 12h9",
  "align-right": "M2.5 4h11M7.5 8h6M4.5 12h9",
  attach:
    "m13 7.5-5 5a3.2 3.2 0 0 1-4.5-4.5l5-5a2.1 2.1 0 0 1 3 3l-5 5A1.06 1.06 0 0 1 5 9.5L9.5 5",
  borders: "M2.5 2.5h11v11h-11ZM8 2.5v11M2.5 8h11",
  cell: "M2 4h12v6M2 4v8h10M12.5 10.5h3v3h-3Z",
  chat: "M2 3h12v8H7.5L4.5 13.5V11H2Z",
  check: "m3 8.5 3.5 3.5L13 4.5",
  cite: "M6.5 8.5h-4v-4h4v4c0 2-1 3-3 3.5M13.5 8.5h-4v-4h4v4c0 2-1 3-3 3.5",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM8 5v3.2l2.2 1.3",
  close: "m4 4 8 8M12 4l-8 8",
  comment: "M2.5 3h11v8H7.5l-3 2.5V11h-2Z",
  "decimals-fewer":
    "M2.5 8.5v.01M5 3.5a1.5 1.5 0 0 1 3 0V7a1.5 1.5 0 0 1-3 0ZM14 12.5H8M10 10.5l-2 2 2 2",
  "decimals-more":
    "M2 8.5v.01M4.5 3.5a1.5 1.5 0 0 1 3 0V7a1.5 1.5 0 0 1-3 0ZM10 3.5a1.5 1.5 0 0 1 3 0V7a1.5 1.5 0 0 1-3 0ZM7 12.5h6M11 10.5l2 2-2 2",
  down: "m4.5 6.5 3.5 3.5 3.5-3.5",
  differs: "M3 6h10M3 10h10M10.5 2.5l-5 11",
  document: "M4 2h5l3.5 3.5V14H4ZM9 2v3.5h3.5",
  download: "M8 2.5V10M5 7l3 3 3-3M2.5 10v3.5h11V10",
  filter: "M2.5 3h11L9.5 8.5V13l-3-1.5v-3Z",
  graph: "M2 6.5h3v3H2ZM11 2.5h3v3h-3ZM11 10.5h3v3h-3ZM5 8h3M11 4H8v8h3",
  link: "m6.5 9.5 3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1",
  lock: "M3.5 7.5h9v6h-9ZM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  merge: "M2 5V3h12v2M2 11v2h12v-2M1.5 8H6M4.5 6.5 6 8 4.5 9.5M14.5 8H10M11.5 6.5 10 8l1.5 1.5",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  notebook: "M3.5 2h10v12h-10ZM2 5h3M2 8h3M2 11h3M7.5 5.5H11",
  panel: "M2 3h12v10H2ZM10 3v10",
  plus: "M8 3v10M3 8h10",
  question: "M5 5.5a3 3 0 1 1 4.5 2.6C8.5 8.7 8 9.2 8 10.3M8 13.5v.01",
  redo: "M10.5 3 13.5 6l-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  review: "M2.5 2.5h11v11h-11ZM5.2 8.2l2 2 3.6-4.2",
  send: "M8 13V3M3.5 7.5 8 3l4.5 4.5",
  shade: "M8 2c2.5 3 4.5 5.2 4.5 7.5a4.5 4.5 0 0 1-9 0C3.5 7.2 5.5 5 8 2ZM3.5 9.5h9",
  signed: "m1.5 8.5 3.5 3.5 6-7.5M8.5 11.5l.5.5 6-7.5",
  spinner: "M14 8a6 6 0 1 1-6-6",
  stop: "M4 4h8v8H4Z",
  swap: "M2.5 5.5H13l-2.5-2.5M13.5 10.5H3L5.5 13",
  unformat: "M3 3h9M7.5 3 5.5 13M10 9.5l4 4M14 9.5l-4 4",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  upload: "M8 10V2.5M5 5.5l3-3 3 3M2.5 10v3.5h11V10",
  valign: "M2.5 13.5h11M8 2.5v8M5.5 8 8 10.5 10.5 8",
  wrap: "M2.5 4h11M2.5 8h9a2 2 0 0 1 0 4H8M9.5 10.5 8 12l1.5 1.5M2.5 12H5",
};

export type IconName = keyof typeof PATHS;

export const Icon = memo(function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  );
});
