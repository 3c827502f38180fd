import type { Calibration } from "../../stats/calibration.js";
import { integer, percent, range } from "../format.js";
import { Tiles } from "../parts/facts.js";
import { Notices } from "../parts/notices.js";
import { useLoaded } from "./hooks.js";
import { Problem } from "./problem.js";
import type { Server } from "./server.js";

/** The grader against all of the run's labels, as `calibrate` works it out. */
export function Agreement({ server, path }: { server: Server; path: string }) {
  const { data, problem } = useLoaded(path, () => server.get<Calibration>(`${path}/calibration`));
  if (!data) return <Problem text={problem} />;
  const { agreement, agreementInterval, kappa, counts } = data.assertions;
  const tiles = [
    [`Agreement with ${data.grader}`, percent(agreement), `95% interval ${range(agreementInterval)}`],
    ["Kappa", kappa?.toFixed(2) ?? "–", `over ${integer(counts.rated)} assertions`],
    ["Lenient", integer(counts.onlyGraderPasses), "passed, but labelled fail"],
    ["Harsh", integer(counts.onlyReferencePasses), "failed, but labelled pass"],
  ];
  return (
    <>
      <Tiles tiles={tiles} />
      <Notices notices={data.warnings} />
    </>
  );
}
