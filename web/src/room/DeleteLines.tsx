import { describe } from "../desk/deletion";
import type { Desk } from "../desk/desk";
import { counted } from "../words";
import { Confirm } from "./Confirm";

export function DeleteLines({ desk }: { desk: Desk }) {
  if (!desk.deletion) return null;
  const { axis, count, filled } = desk.deletion;
  return (
    <Confirm
      title={`Delete ${describe(desk.deletion)}?`}
      action={`Delete the ${count === 1 ? axis.slice(0, -1) : axis}`}
      onDecide={(isConfirmed) => desk.decideDeletion(isConfirmed)}
    >
      {filled ? counted(filled, "filled cell") : "Any content"} will go, for everyone, and formulas
      that refer to deleted cells become #REF!. Ctrl+Z brings it back.
    </Confirm>
  );
}
