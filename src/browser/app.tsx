import { CallPage } from "./call/call-page.js";
import { Recordings } from "./clips.js";
import { ComparisonPage } from "./comparison/comparison-page.js";
import { LeaderboardPage } from "./leaderboard/leaderboard-page.js";
import { Navigation } from "./navigation.js";
import { pairIn, useRoute } from "./route.js";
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
  const pair = runId ? undefined : (pairIn(route) ?? overview.data?.opensOn);
  const comparison = useData(JSON.stringify(pair) ?? "", async () => pair && source.comparison(pair));

  const home = overview.data?.opensOn ? "Side by side" : "Leaderboard";
  const problem = overview.problem ?? run.problem ?? call.problem ?? comparison.problem;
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
    if (pair)
      return (
        comparison.data && (
          <ComparisonPage view={comparison.data} runs={overview.data?.runs ?? []} route={{ ...route, ...pair }} />
        )
      );
    return overview.data && <LeaderboardPage overview={overview.data} />;
  };
  return (
    <Recordings.Provider value={source.recording}>
      <Navigation route={route} run={run.data} home={overview.data && !only ? home : undefined} />
      {content()}
    </Recordings.Provider>
  );
}
