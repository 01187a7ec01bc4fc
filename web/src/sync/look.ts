import type { CellStyle, Layer } from "../protocol";
import { contains, parseBox, type Box, type Place } from "../sheet/address";
import { BLANK, type Content } from "./cache";
import { once } from "./once";
import type { Seen } from "./view";

export type Patch = Omit<Layer, "range">;

export const patched = once((cell: Seen, patch: Patch): Seen => {
  const given = patch.properties.map((key) => [key, patch.style?.[key] || undefined]);
  const style = { ...cell.style, ...Object.fromEntries(given) } as CellStyle;
  const format = patch.format === "General" ? null : (patch.format ?? cell.format);
  return { ...cell, style, format };
});

const boxes = new WeakMap<Layer, Box | undefined>();

/** A cell that the server does not list, as its sheet's backdrop has it. */
export function blankOn(backdrop: readonly Layer[], at: Place): Content {
  return backdrop.reduce((cell, layer) => {
    if (!boxes.has(layer)) boxes.set(layer, parseBox(layer.range));
    const box = boxes.get(layer);
    return box && contains(box, at) ? patched(cell, layer) : cell;
  }, BLANK);
}
