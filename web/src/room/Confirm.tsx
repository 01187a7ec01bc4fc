import type { ReactNode } from "react";

import { Dialog } from "./Dialog";

interface Props {
  title: string;
  /** What the button that confirms it says. */
  action: string;
  tone?: "danger" | "primary";
  onDecide: (isConfirmed: boolean) => void;
  /** What would come of it. */
  children: ReactNode;
}

/** Cancel comes first, so that it has the focus and a stray Enter does nothing. */
export function Confirm({ title, action, tone = "danger", onDecide, children }: Props) {
  return (
    <Dialog title={title} onClose={() => onDecide(false)}>
      <p>{children}</p>
      <form method="dialog" className="actions">
        <button>Cancel</button>
        <button type="button" className={tone} onClick={() => onDecide(true)}>
          {action}
        </button>
      </form>
    </Dialog>
  );
}
