import { useMemo } from "preact/hooks";
import type { CallView, RunView } from "../../report/views.js";
import type { RunProgress } from "../../store/run-entry.js";
import { CallPage } from "../call/call-page.js";
import { Navigation } from "../navigation.js";
import type { Route } from "../route.js";
import { RunPage } from "../run/run-page.js";
import { CallInProgress } from "./call-in-progress.js";
import { useLoaded, usePolled, useRecording } from "./hooks.js";
import { Problem, ProblemPage } from "./problem.js";
import { RunControls } from "./progress.js";
import { WithRecordings } from "./recordings.js";
import type { Server } from "./server.js";
import { SignOut } from "./sign-out.js";

/** The report's pages for a run and its calls, kept up to date until the run has ended. */
export function LiveRun({ server, route }: { server: Server; route: Route & { run: string } }) {
  const id = encodeURIComponent(route.run);
  const { data, problem } = usePolled<{ run: RunProgress; view: RunView }>(
    id,
    async (last) => {
      const run = await server.get<RunProgress>(`v1/runs/${id.split("-", 1)}/progress`);
      const same = last && last.run.progress.done === run.progress.done && last.run.endedAt === run.endedAt;
      return { run, view: same ? last.view : await server.get(`v1/pages/runs/${id}`) };
    },
    ({ run }) => run.endedAt !== null,
  );
  const page = () => {
    if (!data) return <ProblemPage text={problem} />;
    const inProgress = data.run.calls.find((call) => call.id === route.call);
    if (inProgress) return <CallInProgress key={route.call} server={server} call={inProgress} />;
    if (route.call) return <LiveCall key={route.call} server={server} id={route.call} />;
    return (
      <RunPage run={data.view} route={route}>
        <Problem text={problem} />
        <RunControls server={server} run={data.run} />
      </RunPage>
    );
  };
  return (
    <>
      <Navigation route={route} run={data?.view} home="Runs">
        <SignOut />
      </Navigation>
      <WithRecordings server={server}>{page()}</WithRecordings>
    </>
  );
}

function LiveCall({ server, id }: { server: Server; id: string }) {
  const { data, problem } = useLoaded(id, () => server.get<CallView>(`v1/pages/calls/${encodeURIComponent(id)}`));
  const recording = useRecording(server, data && "url" in data.audio ? id : undefined);
  const view = useMemo((): CallView | undefined => {
    if (!data || "problem" in data.audio) return data;
    return recording && { ...data, audio: "url" in recording ? { ...data.audio, url: recording.url } : recording };
  }, [data, recording]);
  if (view) return <CallPage view={view} />;
  return <ProblemPage text={problem} />;
}
