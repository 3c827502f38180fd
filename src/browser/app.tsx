import { useEffect } from "preact/hooks";
import { CallPage } from "./call/call-page.js";
import { LeaderboardPage } from "./leaderboard/leaderboard-page.js";
import { Navigation } from "./navigation.js";
import { useRoute } from "./route.js";
import { RunPage } from "./run/run-page.js";
import type { staticSource } from "./static-source.js";
import { useData } from "./use-data.js";

export function App({ source }: { source: ReturnType<typeof staticSource> }) {
  const route = useRoute();
  const overview = useData("", () => source.overview());
  const only = overview.data?.runs.length === 1 ? overview.data.runs[0] : undefined;
  const runId = route.run ?? only?.id;
  const page = JSON.stringify([runId, route.call]);
  const run = useData(runId ?? "", async () => (runId ? source.run(runId) : undefined));
  const call = useData(page, async () => (runId && route.call ? source.call(runId, route.call) : undefined));
  useEffect(() => void (route.call && scrollTo(0, 0)), [page]);

  const problem = overview.problem ?? run.problem ?? call.problem;
  const content = () => {
    if (problem) {
      return (
        <main>
          <p class="notice" role="alert">
            {problem}
          </p>
        </main>
      );
    }
    if (runId && route.call) return call.data && <CallPage key={page} view={call.data} />;
    if (runId) return run.data && <RunPage key={page} run={run.data} route={{ ...route, run: runId }} />;
    return overview.data && <LeaderboardPage overview={overview.data} />;
  };
  return (
    <>
      <Navigation route={route} run={run.data} home={overview.data && !only ? "Leaderboard" : undefined} />
      {content()}
    </>
  );
}
