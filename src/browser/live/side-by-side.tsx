import type { ComparisonView, Overview, RunPair } from "../../report/views.js";
import { ComparisonPage } from "../comparison/comparison-page.js";
import type { Route } from "../route.js";
import { useData } from "../use-data.js";
import { ProblemPage } from "./problem.js";
import { WithRecordings } from "./recordings.js";
import type { Server } from "./server.js";

export function SideBySide({ server, route }: { server: Server; route: Route & RunPair }) {
  const { baseline, candidate } = route;
  const pair = new URLSearchParams({ baseline, candidate });
  const runs = new URLSearchParams([baseline, candidate].map((id) => ["run", id.replace(/-.*/, "")]));
  const { data, problem } = useData(String(pair), () =>
    Promise.all([
      server.get<ComparisonView>(`v1/pages/comparison?${pair}`),
      server.get<Overview>(`v1/pages/overview?${runs}`),
    ]),
  );
  if (!data) return <ProblemPage text={problem} />;
  return (
    <WithRecordings server={server}>
      <ComparisonPage view={data[0]} runs={data[1].runs} route={route} />
    </WithRecordings>
  );
}
