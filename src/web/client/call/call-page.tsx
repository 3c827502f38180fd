import { median } from "d3-array";
import type { CallView } from "../../views.js";
import { millis, seconds, words } from "../format.js";
import { useKeys, useTitle } from "../hooks.js";
import { Facts } from "../parts/facts.js";
import { Notices } from "../parts/notices.js";
import { type Tab, Tabs } from "../parts/tabs.js";
import { Badge } from "../parts/verdict.js";
import { Assertions } from "./assertions.js";
import { DatabasePanel } from "./database-panel.js";
import { type Inspection, type TabName, useInspection } from "./inspection.js";
import { LinePanel } from "./line-panel.js";
import { ScenarioPanel } from "./scenario-panel.js";
import { SipLadder } from "./sip-ladder.js";
import { Timeline } from "./timeline.js";
import { ToolsPanel } from "./tools-panel.js";
import { Transcript } from "./transcript.js";
import { TurnsPanel } from "./turns-panel.js";

const SKIP_MS = 2000;

export function CallPage({ view }: { view: CallView }) {
  const call = useInspection(view);
  const { record, player } = call;
  const title = record.scenario?.id ?? `Call to ${record.agent.name}`;
  useTitle(title);
  useKeys({
    " ": () => player.toggle(),
    ArrowLeft: () => player.seek(player.atMs - SKIP_MS),
    ArrowRight: () => player.seek(player.atMs + SKIP_MS),
    j: () => call.playEvent((call.event ?? -1) + 1),
    k: () => call.playEvent((call.event ?? 1) - 1),
  });

  return (
    <main class="call">
      <header class="heading">
        <div>
          <h1>
            <Badge verdict={call.verdict} /> {title}
            {record.scenario && <span class="muted"> #{record.scenario.repeat}</span>}
          </h1>
          {call.scenario?.description && <p class="muted">{call.scenario.description}</p>}
        </div>
        <Facts
          layout="strip"
          facts={[
            ["Agent", record.agent.name],
            ["First audio", millis(record.metrics.timeToFirstAudioMs)],
            ["Median response", millis(median(record.metrics.responseLatenciesMs))],
            ["Length", seconds(record.end.atMs)],
            [`Ended by ${record.end.by}`, words(record.end.reason)],
          ]}
        />
      </header>
      <Notices
        notices={[
          record.end.detail,
          record.caller?.spoiled && `The simulated caller spoiled this call: ${record.caller.spoiled}`,
          record.harness?.disturbed && `dialbench disturbed this call: ${record.harness.disturbed}`,
          ...record.warnings,
        ]}
      />
      <Timeline call={call} />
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

function tabsOf(call: Inspection): Tab<TabName>[] {
  const { record, database, scenario } = call;
  const tools = record.events.filter(({ type }) => type === "tool");
  const changes = database?.tables.flatMap((table) => table.changes);
  const tabs: (Tab<TabName> | undefined)[] = [
    { name: "Tools", count: tools.length, content: <ToolsPanel call={call} /> },
    database && { name: "Database", count: changes?.length, content: <DatabasePanel {...database} /> },
    { name: "Turns", content: <TurnsPanel call={call} /> },
    record.sip?.length ? { name: "SIP", content: <SipLadder call={call} /> } : undefined,
    { name: "Line", content: <LinePanel record={record} /> },
    scenario && { name: "Scenario", content: <ScenarioPanel scenario={scenario} hookFacts={record.caller?.facts} /> },
  ];
  return tabs.filter((tab) => tab !== undefined);
}
