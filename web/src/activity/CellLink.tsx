import type { Desk } from "../desk/desk";
import { focusSheet } from "../grid/CellInput";
import { formatArea, parseArea } from "../sheet/address";

interface Props {
  desk: Desk;
  /** Its address at `version`, or null if it was gone by then. */
  address: string | null;
  version: number;
  /** Where it last stood. */
  was: string;
  label: string | null;
}

/** A cell by its present address, which leads to it. */
export function CellLink({ desk, address, version, was, label }: Props) {
  const area = address ? desk.joined.view.follow(parseArea(address), version) : undefined;
  const go = () => {
    desk.past.view(undefined);
    if (area) desk.goTo(area);
    focusSheet();
  };
  return (
    <span>
      {label && <bdi>{label} </bdi>}
      {area ? (
        <button className="address" onClick={go}>
          {formatArea(area)}
        </button>
      ) : (
        <s className="reason" title="This cell has been deleted">
          {was}
        </s>
      )}
    </span>
  );
}
