import { useMemo, useState } from "preact/hooks";
import type { Overview } from "../../report/views.js";
import { LeaderboardPage } from "../leaderboard/leaderboard-page.js";
import { Navigation } from "../navigation.js";
import { pairIn, useRoute } from "../route.js";
import { useLoaded } from "./hooks.js";
import { ImportPage } from "./import-page.js";
import { LabelPage } from "./label-page.js";
import { LiveRun } from "./live-run.js";
import { ProblemPage } from "./problem.js";
import { RunsPage } from "./runs-page.js";
import { Server, storedToken, storeToken } from "./server.js";
import { SideBySide } from "./side-by-side.js";
import { SignIn } from "./sign-in.js";
import { SignOut } from "./sign-out.js";

export function LiveApp() {
  const [refused, setRefused] = useState<string>();
  const [, redraw] = useState({});
  const token = storedToken();
  const route = useRoute();
  const server = useMemo(() => token && new Server(token, () => setRefused(token)), [token]);
  const signIn = (typed: string) => {
    storeToken(typed);
    setRefused(undefined);
    redraw({});
  };

  const signedIn = server && refused !== token;
  if (signedIn && route.run) return <LiveRun key={route.run} server={server} route={{ ...route, run: route.run }} />;
  const page = () => {
    if (!signedIn) return <SignIn refused={refused !== undefined} onToken={signIn} />;
    if (route.label) return <LabelPage key={route.label} server={server} run={route.label} />;
    if (route.page === "import") return <ImportPage server={server} />;
    const pair = pairIn(route);
    if (pair) return <SideBySide server={server} route={{ ...route, ...pair }} />;
    return route.compare ? <Comparison server={server} runs={route.compare} /> : <RunsPage server={server} />;
  };
  return (
    <>
      <Navigation route={route} run={undefined} home={signedIn ? "Runs" : undefined}>
        {signedIn && <SignOut />}
      </Navigation>
      {page()}
    </>
  );
}

function Comparison({ server, runs }: { server: Server; runs: string }) {
  const query = new URLSearchParams(runs.split(",").map((id) => ["run", id]));
  const { data, problem } = useLoaded(runs, () => server.get<Overview>(`v1/pages/overview?${query}`));
  if (data) return <LeaderboardPage overview={data} />;
  return <ProblemPage text={problem} />;
}
