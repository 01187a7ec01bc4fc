import type { Progress } from "../protocol";

interface Props {
  title: string;
  /** The share of the request that has been sent. Undefined while it waits its turn. */
  sent: number | undefined;
  told: Progress | undefined;
  inPages?: boolean;
}

const STAGES: Record<Progress["stage"], string> = {
  reading: "Reading the file",
  converting: "Converting its cells",
  calculating: "Calculating its formulas",
  comparing: "Comparing it with the room",
  saving: "Saving it in the room",
  writing: "Writing the cells",
  packing: "Compressing the file",
};

/** Words, and the share that is done if the stage has one. */
function stage({ sent, told, inPages }: Props): [string, number?] {
  const part = (words: string, share: number): [string, number] => [
    `${words}, ${Math.floor(share * 100)}%`,
    share,
  ];
  if (sent === undefined) return ["Waiting", 0];
  if (sent < 1) return part("Sending", sent);
  if (!told) return [inPages ? "Reading" : "Waiting for the server"];
  const { done, total } = told;
  if (!total) return [STAGES[told.stage]];
  if (inPages) return [`Read ${done} of ${total} pages`, done / total];
  return part(STAGES[told.stage], done / total);
}

export function FileProgress(props: Props) {
  const [words, share] = stage(props);
  return (
    <label className="upload">
      <bdi>{props.title}</bdi> <small>{words}</small> <progress value={share} />
    </label>
  );
}
