/** Phones Riley with and without each fault, and compares the verdicts with Riley's own log of when a fault fired. */
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { FAULTS } from "#src/agent/faults";
import { RunFolder } from "#src/store/run-folder";
import { printMatrix } from "./matrix.js";
import { phone, startAgent } from "./processes.js";
import { drawScenarios } from "./sample.js";

/** Twelve calls at once, which is what two cores carry. */
const RUNS_AT_ONCE = 3;
const CALLS_IN_EACH = 4;

export async function scorePlantedFaults(values) {
  const SETS = {
    development: { wording: "standard", voice: "local:kristin" },
    "held-out": { wording: "alternative", voice: values.voice },
  };
  for (const [option, known] of Object.entries({ fault: FAULTS, set: SETS })) {
    const unknown = values[option].find((name) => !Object.hasOwn(known, name));
    if (unknown) throw new Error(`--${option} ${unknown}: must be one of ${Object.keys(known).join(", ")}`);
  }
  for (const option of ["per-fault", "correct"]) {
    if (!/^\d+$/.test(values[option])) throw new Error(`--${option} ${values[option]}: must be a whole number`);
  }

  // Leaks have a figure of their own, and one silent call is much like another.
  const SHARES = { "leaks-after-refusing": 2, "says-nothing": 0.5 };
  const sizes = Object.fromEntries([
    ["none", Number(values.correct)],
    ...values.fault.map((fault) => [fault, Math.ceil(values["per-fault"] * (SHARES[fault] ?? 1))]),
  ]);

  const recordsIn = async (folder) => (await new RunFolder(folder).load()).records;
  const extra = (await Promise.all(values.also.map(recordsIn))).flat();
  const out = values.out ?? mkdtempSync(join(tmpdir(), "dialbench-grader-"));
  mkdirSync(out, { recursive: true });
  const samples = await drawScenarios(sizes, values.set, values.seed);
  const inTurn = pLimit(RUNS_AT_ONCE);
  const startedMs = performance.now();

  async function measure(set) {
    const faultLog = join(out, `${set}-faults.jsonl`);
    writeFileSync(faultLog, "");
    const agent = await startAgent({ ...SETS[set], faults: Object.keys(sizes), faultLog });
    try {
      const runs = Object.entries(samples[set]).map(async ([fault, ids]) => {
        if (ids.length === 0) return [];
        const folder = join(out, `${set}-${fault}`);
        await inTurn(() => {
          console.error(`${set}: placing ${ids.length} calls to ${fault}`);
          return phone(`sip:${fault}@${agent.address}`, ids, { folder, concurrency: CALLS_IN_EACH });
        });
        return recordsIn(folder);
      });
      const records = (await Promise.all(runs)).flat();
      const firings = readFileSync(faultLog, "utf8").split("\n").filter(Boolean);
      return { records, firings: firings.map((line) => JSON.parse(line)) };
    } finally {
      await agent.stop();
    }
  }

  const results = await Promise.all(values.set.map(measure));
  for (const [index, { records, firings }] of results.entries()) {
    const set = values.set[index];
    console.log(`\n${set}: the voice ${SETS[set].voice} and the ${SETS[set].wording} wording`);
    printMatrix(set === "development" ? [...records, ...extra] : records, firings);
  }
  console.log(`\nTook ${((performance.now() - startedMs) / 60_000).toFixed(1)} minutes. The calls are in ${out}`);
}
