import type { Desk } from "../desk/desk";
import { Mark, type Locate } from "../grid/Mark";
import { Standings } from "./Standing";

export function TieMarks({ desk, locate }: { desk: Desk; locate: Locate }) {
  return desk.tieOut.all.flatMap(({ tie, area }) => {
    const rect = locate(area);
    if (!rect) return [];
    return (
      <Mark key={tie.cell} kind="tie" rect={rect}>
        <Standings tie={tie} />
      </Mark>
    );
  });
}
