import { Icon, type IconName } from "../Icon";
import type { Tie } from "../protocol";

export type Standing = Tie["status"] | "signed" | "stale";

/** In the order in which they need a reviewer's attention. Each has a shape as well as a colour. */
export const STANDINGS: Record<Standing, [IconName, string]> = {
  differs: ["differs", "Differs"],
  stale: ["clock", "Stale"],
  no_source: ["question", "No source"],
  agrees: ["check", "Agrees"],
  linked: ["link", "Linked"],
  signed: ["signed", "Signed"],
};

/** A signature does not hide a difference, so a tie can stand two ways. */
export function standingsOf({ stale, status, signed_by }: Tie): Standing[] {
  if (stale) return ["stale"];
  if (!signed_by) return [status];
  return status === "differs" ? [status, "signed"] : ["signed"];
}

export function StandingIcon({ standing }: { standing: Standing }) {
  const [icon, words] = STANDINGS[standing] ?? ["question", standing];
  return (
    <span className="standing" data-standing={standing} role="img" aria-label={words} title={words}>
      <Icon name={icon} />
    </span>
  );
}

export function Standings({ tie }: { tie: Tie }) {
  return standingsOf(tie).map((standing) => <StandingIcon key={standing} standing={standing} />);
}
