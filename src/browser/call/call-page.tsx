import { median } from "d3-array";
import type { CallView } from "../../report/views.js";
import { millis, seconds, words } from "../format.js";
import { useKeys, useTitle } from "../hooks.js";
import { type Fact, Facts } from "../parts/facts.js";
import { Notices } from "../parts/notices.js";
import { type Tab, Tabs } from "../parts/tabs.js";
import { Badge } from "../parts/verdict.js";
import { usePlace } from "../place.js";
import { AgainPanel } from "./again-panel.js";
import { Assertions } from "./assertions.js";
import { DatabasePanel } from "./database-panel.js";
import { type Inspection, type TabName, useInspection } from "./inspection.js";
import { LinePanel } from "./line-panel.js";
import { ScenarioPanel } from "./scenario-panel.js";
import { SipLadder } from "./sip-ladder.js";
import { SourcePanel } from "./source-panel.js";
import { Timeline } from "./timeline.js";
import { ToolsPanel } from "./tools-panel.js";
import { Transcript } from "./transcript.js";
import { TurnsPanel } from "./turns-panel.js";

const SKIP_MS = 2000;

export function CallPage({ view }: { view: CallView }) {
  const call = useInspection(view);
  const { record, player } = call;
  const title = record.source?.id ?? record.scenario?.id ?? `Call to ${record.agent.name}`;
  useTitle(title);
  usePlace(`call ${record.id}`);
  useKeys({
    " ": () => player.toggle(),
    ArrowLeft: () => player.seek(player.atMs - SKIP_MS),
    ArrowRight: () => player.seek(player.atMs + SKIP_MS),
    j: () => call.step(1),
    k: () => call.step(-1),
  });

  return (
    <main class="call">
      <header class="heading">
        <div>
          <h1>
            <Badge verdict={call.verdict} /> {title}
            {record.scenario && (
              <span class="muted"> {record.source ? record.scenario.id : `#${record.scenario.repeat}`}</span>
            )}
          </h1>
          {call.scenario?.description && <p class="muted">{call.scenario.description}</p>}
        </div>
        <Facts layout="strip" facts={factsOf(view)} />
      </header>
      <Notices
        notices={[
          call.isMute && "The agent was mute: it answered the call, and never spoke.",
          record.end.detail,
          record.caller?.spoiled && `The simulated caller spoiled this call: ${record.caller.spoiled}`,
          call.guesses.length > 0 && "This miss is the caller's, who had to guess an answer.",
          record.harness?.disturbed && `dialbench disturbed this call: ${record.harness.disturbed}`,
          ...[record.metrics.greetingDisturbed, ...record.metrics.turns.map(({ disturbed }) => disturbed)].map(
            (reason) => reason && `dialbench could not time a turn: ${reason}`,
          ),
          ...record.warnings,
        ]}
      />
      {!call.inText && <Timeline call={call} />}
      <div class="panels">
        <Assertions call={call} />
        <Transcript call={call} />
        <section class="card" aria-label="Details">
          <Tabs tabs={tabsOf(call)} open={call.tab} onOpen={call.openTab} />
        </section>
      </div>
    </main>
  );
}

function factsOf({ record, inText, lengthMs, endedBy }: CallView): Fact[] {
  const { source, agent, metrics, events, end } = record;
  const timed = lengthMs !== null;
  return [
    source ? ["Imported from", source.file.split(/[\\/]/).at(-1)] : ["Agent", agent.name],
    ["Turns", inText ? events.filter(({ type }) => type === "speech").length : undefined],
    ["First audio", inText ? undefined : millis(metrics.timeToFirstAudioMs)],
    ["Median response", inText ? undefined : millis(median(metrics.responseLatenciesMs))],
    ["Length", timed ? seconds(lengthMs) : undefined],
    endedBy
      ? [`Ended by ${endedBy}`, words(end.reason)]
      : ["Ending", end.reason === "finished" ? undefined : words(end.reason)],
  ];
}

function tabsOf(call: Inspection): Tab<TabName>[] {
  const { record, database, scenario, inText } = call;
  const tools = record.events.filter(({ type }) => type === "tool");
  const changes = database?.tables.flatMap((table) => table.changes);
  const tabs: (Tab<TabName> | undefined)[] = [
    { name: "Tools", count: tools.length, content: <ToolsPanel call={call} /> },
    database && { name: "Database", count: changes?.length, content: <DatabasePanel call={call} {...database} /> },
    inText ? undefined : { name: "Turns", content: <TurnsPanel call={call} /> },
    record.sip?.length ? { name: "SIP", content: <SipLadder call={call} /> } : undefined,
    inText ? undefined : { name: "Line", content: <LinePanel call={call} /> },
    record.policy ? { name: "Policy", content: <pre>{record.policy}</pre> } : undefined,
    inText || record.source ? { name: "Source", content: <SourcePanel call={call} /> } : undefined,
    scenario && { name: "Scenario", content: <ScenarioPanel scenario={scenario} hookFacts={record.caller?.facts} /> },
    {
      name: "Rerun",
      content: <AgainPanel again={call.again} placedByScenario={!record.source && record.scenario !== undefined} />,
    },
  ];
  return tabs.filter((tab) => tab !== undefined);
}
