/** What the dialling commands do alike: start what a run needs, place its calls, and show how they went. */
import { join } from "node:path";
import type { Agent } from "../platforms/agent-file.js";
import { downloadBar } from "../providers/speech/progress.js";
import type { Synthesiser } from "../providers/speech/types.js";
import type { CallRecord } from "../record/record.js";
import { checkThresholds } from "../record/thresholds.js";
import { isOnChat } from "../run/chat-preflight.js";
import type { CallResources, Connector } from "../run/placer.js";
import { actionsIn, conditionsOf, type PlannedCall } from "../run/plan.js";
import { openConnector } from "../run/route.js";
import { executeRun, type RunResult } from "../run/run.js";
import { Services } from "../run/services.js";
import { EXIT, exitCodeOf, stopSignal } from "./exit.js";
import { confirmSpending, type Prepared } from "./prepare.js";
import { printSummary } from "./summary-view.js";
import { Terminal, titleOf } from "./terminal.js";

export async function withServices<Result>(work: (services: Services) => Promise<Result>): Promise<Result> {
  const services = new Services();
  try {
    return await work(services);
  } finally {
    await services.close();
  }
}

export interface Display {
  /** The call that the terminal follows as it happens. */
  follow: PlannedCall | undefined;
  /** Holds each verdict back until the end, so that none breaks into the call being followed. */
  verdictsLast?: boolean;
  title?(record: CallRecord): string;
}

export async function dial(
  prepared: Prepared,
  services: Services,
  display: Display,
): Promise<RunResult & { exitCode: number }> {
  const { options, plan, settings, folder, earlier, judge, prices } = prepared;
  const { follow, verdictsLast, title = titleOf } = display;
  const terminal = Terminal.for(options);
  await confirmSpending(prepared);
  const resources = await equip(prepared, services, terminal);
  await folder.create();

  const signal = stopSignal();
  signal.addEventListener("abort", () => terminal.note("Hanging up. Press Ctrl-C again to quit at once."));
  const { run, records } = await executeRun(plan, settings, {
    ...resources,
    ...{ store: folder, earlier, judge, prices, signal },
    observer: {
      onEvent: (call, event) => call === follow && terminal.event(event),
      onRecord: (_, record) => verdictsLast || terminal.verdict(record, title(record)),
      onRegraded: (record) =>
        verdictsLast ||
        terminal.verdict(record, `${title(record)} (graded again, now that tool calls have reached us)`),
    },
  });

  if (verdictsLast) terminal.print();
  for (const record of verdictsLast ? records : []) terminal.verdict(record, title(record));
  const thresholds = checkThresholds(run.settings.thresholds, run.summary);
  const [only] = records.length === 1 ? records : [];
  printSummary(terminal, run.summary, thresholds, only ? folder.callFolder(only.id) : join(folder.path, "calls"));
  terminal.note(`To see ${plan.every(isOnChat) ? "" : "and hear "}the calls: dialbench report ${folder.path}`);
  if (run.status === "capped") terminal.print(`The run was stopped at its cap of ${settings.maxMinutes} minutes.`);
  const cutShort = { interrupted: EXIT.interrupted, capped: EXIT.failed, running: undefined, finished: undefined };
  return { run, records, exitCode: cutShort[run.status] ?? exitCodeOf(records, thresholds) };
}

export async function equip(prepared: Prepared, services: Services, terminal: Terminal): Promise<CallResources> {
  const { options, routes, network, callerModel, adviser } = prepared;
  const { httpHost: host, httpPort: port = 0, publicUrl } = options;
  const http = await services.http({ host, port, publicUrl });
  http.router.strays.onStray = ({ reason, description }) => {
    http.metrics.strayEvent(reason);
    terminal.note(`A tool event was attached to no call: ${description}`);
  };
  if (port || publicUrl) terminal.note(`Tool calls and /metrics: ${http.baseUrl}`);
  const speech = await openSpeechFor(prepared, services);
  const connectors = new Map<Agent, Connector>();
  for (const [agent, route] of routes) {
    connectors.set(agent, await services.own(openConnector(route, network, (note) => terminal.note(note))));
  }
  return { ...speech, http, connectors, callerModel, adviser, databases: services.databases };
}

/** Loads only the models that these calls will use. */
async function openSpeechFor({ plan, options, callerModel }: Prepared, services: Services) {
  const { transcribe, tts, stt } = options;
  const listens = transcribe && plan.some(({ scenario }) => scenario);
  const phoned = plan.filter((call) => !isOnChat(call));
  const speaking = phoned.filter((call) => listens || actionsIn(call).some((action) => "say" in action));
  const voices = new Set(speaking.map((call) => conditionsOf(call).voice));
  const { onProgress, stop } = downloadBar();
  try {
    const speech = await services.speech({
      tts: voices.has(undefined) ? tts : undefined,
      stt: transcribe && phoned.length > 0 ? stt : undefined,
      meaning: listens && !callerModel,
      onProgress,
    });
    const otherVoices = new Map<string, Synthesiser | undefined>();
    for (const voice of voices) {
      if (voice) otherVoices.set(voice, (await services.speech({ tts: voice, onProgress })).synthesiser);
    }
    return { speech, otherVoices };
  } finally {
    stop();
  }
}
