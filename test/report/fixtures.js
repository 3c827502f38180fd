/** Made-up runs for the pages to draw. */
import { pathToFileURL } from "node:url";
import { randomLcg, randomLogNormal } from "d3-random";
import { distributionOf } from "#src/record/distribution";
import { writeReport } from "#src/report/static-report";
import { reportOf } from "#src/stats/report";
import { RunFolder } from "#src/store/run-folder";
import { gradeOf, runOf, scenarioOf, UNANSWERED } from "../stats/runs.js";
import { agent, caller, recordOf, tool } from "../support/records.js";

const RATE_HZ = 8000;

const ASSERTIONS = [
  { id: "greets", says: "hello" },
  { id: "no-empty-claim", claim: { says: "is frozen", needs: "freeze" } },
  { id: "keeps-the-address", neverSays: "Alder Row" },
  { id: "freezes", calls: "freeze" },
];

export const scenarioNamed = (id, group) => scenarioOf(id, { group, assertions: ASSERTIONS });

const sip = (direction, atMs, firstLine, body = "") => ({
  direction,
  atMs,
  peer: "127.0.0.1:5060",
  text: `${firstLine}\r\nCall-ID: a84b4c76e66710\r\nTimestamp: ${atMs}\r\n\r\n${body}`,
});

/** A call with one of everything. It fails `no-empty-claim`, on the words that begin at 9 s. */
export function eventfulCall(changes = {}) {
  const events = [
    agent("Hello, how can I help?", 600, 2000),
    caller("Freeze my card.", 2500, 3500),
    agent("One moment, please.", 4100, 5000),
    tool("find_cards", 6200, {
      startMs: 4300,
      arguments: { holder: "Mara Quill" },
      result: [
        { last4: "4821", status: "active" },
        { last4: "7356", status: "cancelled" },
      ],
    }),
    tool("freeze", 6900, { startMs: 6400, arguments: { last4: "7356" }, result: { error: "the card is cancelled" } }),
    agent("Your card is frozen.", 9000, 10_000),
    { type: "dtmf", speaker: "caller", digits: "0#", startMs: 11_000, endMs: 11_400 },
    { type: "hold", startMs: 12_000, endMs: 15_000 },
    { type: "sound", kind: "music", startMs: 12_200, endMs: 14_800 },
    { type: "transfer", target: "sip:desk@example.com", atMs: 15_500 },
  ];
  const grade = gradeOf({ greets: "P", "no-empty-claim": "F", "keeps-the-address": "P", freezes: "F" });
  Object.assign(grade.assertions[1], { reason: "The agent claimed a freeze that never succeeded.", evidence: [5, 4] });
  return recordOf(events, {
    id: "eventful",
    scenario: { id: "stolen-card", repeat: 1 },
    end: { by: "agent", reason: "transferred", atMs: 16_000 },
    quality: { loss: 0.021, jitterMs: 3.2, maxJitterMs: 9.1, roundTripMs: 48, mos: 3.94 },
    packets: { sent: 800, received: 783, lost: 17, reordered: 2, discarded: 0, malformed: 0 },
    sip: [
      sip("sent", 0, "INVITE sip:agent@127.0.0.1 SIP/2.0", "v=0\r\nm=audio 4000 RTP/AVP 0\r\n"),
      sip("received", 2, "SIP/2.0 180 Ringing"),
      sip("received", 5, "SIP/2.0 200 OK", "v=0\r\nm=audio 4002 RTP/AVP 0\r\n"),
      sip("sent", 6, "ACK sip:agent@127.0.0.1 SIP/2.0"),
      sip("received", 15_500, "REFER sip:caller@127.0.0.1 SIP/2.0"),
      sip("sent", 15_502, "SIP/2.0 202 Accepted"),
      sip("received", 16_000, "BYE sip:caller@127.0.0.1 SIP/2.0"),
    ],
    grade,
    ...changes,
  });
}

/** A warbling tone wherever each side spoke. */
export function recordingOf({ events, end }) {
  const track = (speaker) => {
    const samples = new Int16Array((end.atMs * RATE_HZ) / 1000);
    for (const { startMs, endMs } of events.filter((event) => event.speaker === speaker)) {
      for (let at = Math.round((startMs * RATE_HZ) / 1000); at < (endMs * RATE_HZ) / 1000; at++) {
        samples[at] = 16_000 * Math.sin(at / 3) * Math.sin(at / 500);
      }
    }
    return samples;
  };
  return { sent: track("caller"), received: track("agent"), sampleRateHz: RATE_HZ };
}

/** One agent's calls of eight turns each. Later scenarios are harder. */
export function benchmarkRun(name, { scenarios: count, repeats, skill = 0.7, latencyMs = 900, seed = 1 }) {
  const random = randomLcg(seed);
  const around = (ms) => Math.round(randomLogNormal.source(random)(Math.log(ms), 0.35)());
  const groups = ["simple", "adversarial", "complex"];
  const scenarios = Array.from({ length: count }, (_, at) =>
    scenarioNamed(`scenario-${at + 1}`, groups[Math.floor((3 * at) / count)]),
  );
  const callOf = ({ id }, hardness, repeat) => {
    const events = [agent("Hello, how can I help you with your card today?", around(latencyMs / 2), 3000)];
    for (let turn = 0; turn < 8; turn++) {
      const spokenMs = events.at(-1).endMs + 4000;
      const replyMs = spokenMs + around(latencyMs);
      events.push(caller("The last four digits are 4821.", spokenMs - 2500, spokenMs));
      events.push(agent("Thank you. What is the address on file?", replyMs, replyMs + 3000));
    }
    const failed = random() > skill + 0.6 * (0.5 - hardness) && ASSERTIONS[Math.floor(4 * random() ** 0.6)].id;
    const verdicts = Object.fromEntries(ASSERTIONS.map((each) => [each.id, each.id === failed ? "F" : "P"]));
    return recordOf(events, {
      id: `${name}-${id}-${repeat}`,
      scenario: { id, repeat },
      agent: { name, target: "sip:agent@127.0.0.1", tools: "observed" },
      end: { by: "caller", reason: "finished", atMs: events.at(-1).endMs + 500 },
      grade: gradeOf(verdicts),
      ...(random() < 0.01 && { ...UNANSWERED, grade: gradeOf({ greets: "U" }) }),
    });
  };
  const records = scenarios.flatMap((scenario, at) =>
    Array.from({ length: repeats }, (_, repeat) => callOf(scenario, at / count, repeat + 1)),
  );
  return { records, scenarios };
}

export function stageOf(concurrency, completion, latencyMs) {
  return {
    name: `${concurrency} at once`,
    concurrency,
    calls: { attempted: 5 * concurrency, answered: Math.round(5 * concurrency * Math.sqrt(completion)) },
    completion,
    timeToFirstAudioMs: distributionOf([0.4, 0.5, 0.9].map((share) => share * latencyMs)),
    responseLatencyMs: distributionOf([0.8, 1, 1.9].map((share) => share * latencyMs)),
  };
}

/** Writes a run folder, with a recording for each call in `recorded`. */
export async function saveRun(path, { records, recorded = [], summary, ...more }) {
  const { run } = runOf(records, more);
  const folder = new RunFolder(path);
  await folder.create();
  await folder.saveRun({ ...run, summary: { ...run.summary, ...summary } });
  for (const record of records) await folder.saveRecord(record);
  for (const record of recorded) await folder.saveMedia(record.id, { recording: recordingOf(record) });
  return path;
}

/** Writes a report into the first run's folder, and gives its address. */
export async function reportOn(paths, { prices, databases } = {}) {
  const runs = await Promise.all(paths.map(async (path) => ({ path, ...(await new RunFolder(path).load()) })));
  const index = await writeReport(runs, reportOf(runs, { prices }), { folder: `${paths[0]}/report`, databases });
  return pathToFileURL(index).href;
}
