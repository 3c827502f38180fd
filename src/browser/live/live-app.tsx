import { useMemo, useState } from "preact/hooks";
import type { Overview } from "../../report/views.js";
import { useTitle } from "../hooks.js";
import { LeaderboardPage } from "../leaderboard/leaderboard-page.js";
import { Navigation } from "../navigation.js";
import { useRoute } from "../route.js";
import { useData } from "../use-data.js";
import { LabelPage } from "./label-page.js";
import { LiveRun } from "./live-run.js";
import { Problem, ProblemPage } from "./problem.js";
import { RunsPage } from "./runs-page.js";
import { Server, storedToken, storeToken } from "./server.js";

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
    return route.compare ? <Comparison server={server} runs={route.compare} /> : <RunsPage server={server} />;
  };
  return (
    <>
      <Navigation route={route} run={undefined} home={signedIn ? "Runs" : undefined} />
      {page()}
    </>
  );
}

function SignIn({ refused, onToken }: { refused: boolean; onToken(token: string): void }) {
  useTitle("Sign in");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onToken(String(new FormData(event.target as HTMLFormElement).get("token")).trim());
  };
  return (
    <main class="sign-in">
      <form class="card padded form" onSubmit={submit}>
        <h1>Sign in</h1>
        <p class="muted">
          The server printed its token when it first started, unless it was given one in{" "}
          <code>DIALBENCH_API_TOKEN</code>.
        </p>
        <Problem text={refused ? "That is not this server's token." : undefined} />
        <label>
          API token
          <input name="token" type="password" autocomplete="current-password" pattern="\s*[!-~]+\s*" required />
        </label>
        <button type="submit" class="button primary">
          Open
        </button>
      </form>
    </main>
  );
}

function Comparison({ server, runs }: { server: Server; runs: string }) {
  const query = new URLSearchParams(runs.split(",").map((id) => ["run", id]));
  const { data, problem } = useData(runs, () => server.get<Overview>(`v1/pages/overview?${query}`));
  if (data) return <LeaderboardPage overview={data} />;
  return <ProblemPage text={problem} />;
}
