/** What the dialling commands do alike: start what a plan needs, place its calls, and show how they went. */
import { join } from "node:path";
import { CODECS } from "../../media/codecs.js";
import type { CallRecord } from "../call/record.js";
import { SipDialler } from "../line/sip-dialler.js";
import { actionsIn, type PlannedCall } from "../run/plan.js";
import { executeRun, type RunResult } from "../run/run.js";
import { Services } from "../run/services.js";
import { summarise } from "../run/summary.js";
import { checkThresholds } from "../run/thresholds.js";
import type { Agent } from "../scenario/agent.js";
import { downloadBar } from "../speech/progress.js";
import { RunFolder } from "../store/run-folder.js";
import { chooseSpeech } from "./config.js";
import type { DialOptions } from "./dial-options.js";
import { EXIT, exitCodeOf, stopSignal } from "./exit.js";
import { Terminal, titleOf } from "./terminal.js";

export async function withServices<Result>(work: (services: Services) => Promise<Result>): Promise<Result> {
  const services = new Services();
  try {
    return await work(services);
  } finally {
    await services.close();
  }
}

/** Finds every mistake in the options that can be found without starting anything. */
export async function checkDialOptions(options: DialOptions, scenarios: Parameters<typeof summarise>[1]) {
  checkThresholds(options.threshold ?? [], summarise([], scenarios));
  return { folder: RunFolder.fresh(options.out), speech: await chooseSpeech(options) };
}

export interface Session {
  services: Services;
  options: DialOptions;
  checked: Awaited<ReturnType<typeof checkDialOptions>>;
  concurrency: number;
  /** The call that the terminal follows as it happens. */
  follow: PlannedCall | undefined;
  /** Holds each verdict back until the end, so that none breaks into the call being followed. */
  verdictsLast?: boolean;
  title?(record: CallRecord): string;
}

export async function dial(plan: readonly PlannedCall[], session: Session): Promise<RunResult & { exitCode: number }> {
  const { services, options, checked, follow, title = titleOf } = session;
  const terminal = Terminal.for(options);
  const http = await services.http({ host: options.httpHost, port: options.httpPort, publicUrl: options.publicUrl });
  const speech = await openSpeechFor(plan, session);
  const diallers = new Map<Agent, SipDialler>();
  for (const agent of new Set(plan.map((call) => call.agent)))
    diallers.set(agent, await services.own(diallerFor(agent, options)));
  await checked.folder.create();
  if (options.httpPort || options.publicUrl) terminal.note(`Tool calls and /metrics: ${http.baseUrl}`);

  const signal = stopSignal();
  signal.addEventListener("abort", () => terminal.note("Hanging up. Press Ctrl-C again to quit at once."));
  const result = await executeRun(
    plan,
    {
      concurrency: session.concurrency,
      from: options.from,
      maxDurationMs: options.maxDuration * 1000,
      replyTimeoutMs: options.replyTimeout * 1000,
      endOfTurnMs: options.endOfTurn * 1000,
      lateEventsMs: options.lateEvents * 1000,
      toolTimeUncertaintyMs: options.toolTimeUncertainty,
      thresholds: options.threshold ?? [],
    },
    {
      store: checked.folder,
      databases: services.databases,
      observer: {
        onEvent: (call, event) => call === follow && terminal.event(event),
        onRecord: (_, record) => session.verdictsLast || terminal.verdict(record, title(record)),
        onRegraded: (record) =>
          session.verdictsLast ||
          terminal.verdict(record, `${title(record)} (graded again, now that tool calls have reached us)`),
      },
      diallers,
      speech,
      http,
      signal,
    },
  );

  const { run, records } = result;
  if (session.verdictsLast) terminal.print();
  for (const record of session.verdictsLast ? records : []) terminal.verdict(record, title(record));
  const thresholds = checkThresholds(run.settings.thresholds, run.summary);
  const [only] = records.length === 1 ? records : [];
  terminal.summary(
    run.summary,
    thresholds,
    only ? checked.folder.callFolder(only.id) : join(checked.folder.path, "calls"),
  );
  return { ...result, exitCode: run.status === "interrupted" ? EXIT.interrupted : exitCodeOf(records, thresholds) };
}

function diallerFor({ target }: Agent, options: DialOptions): Promise<SipDialler> {
  return SipDialler.start({
    target,
    fromUser: options.from,
    codecs: options.codec ? [options.codec] : CODECS,
    responseTimeoutMs: options.connectTimeout * 1000,
    ringTimeoutMs: options.ringTimeout * 1000,
  });
}

/** Loads only the models that these calls will use. */
async function openSpeechFor(plan: readonly PlannedCall[], { services, options, checked }: Session) {
  const listens = options.transcribe && plan.some(({ scenario }) => scenario);
  const speaks = listens || plan.some((call) => actionsIn(call).some((action) => "say" in action));
  const bar = downloadBar();
  return services
    .speech({
      tts: speaks ? checked.speech.tts : undefined,
      stt: options.transcribe ? checked.speech.stt : undefined,
      meaning: listens,
      onProgress: bar.onProgress,
    })
    .finally(bar.stop);
}
