import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { UNHURRIED } from "../support/calls.js";
import { dialbench, folderWith, startProgram } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";
import { assertLatencies } from "../support/timing.js";
import { startRelay } from "../support/websocket-relay.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/pipecat", import.meta.url));
const python = process.env.DIALBENCH_TEST_PIPECAT;
const pipecat = { "DIALBENCH_TEST_PIPECAT, the Python of a venv with examples/pipecat/requirements.txt": python };

test("the Pipecat example", { ...needs({ ...pipecat, ...models }), concurrency: true, timeout: 600_000 }, async (t) => {
  const bot = startProgram(t, python, ["-B", join(EXAMPLE, "bot.py"), "--port", "0"]);
  const [address] = await bot.printed(/ws:\/\/127\.0\.0\.1:\d+/);

  const passesOver = (file, codec) =>
    t.test(`passes its scenario with ${file}`, async (t) => {
      const relay = await startRelay(t, address);
      const agent = readFileSync(join(EXAMPLE, file), "utf8").replace("ws://127.0.0.1:8008", relay.address);
      const cwd = folderWith(t, { [file]: agent });
      const run = await dialbench(t, ["run", join(EXAMPLE, "bakery"), "--agent", file, "--out", "run", ...UNHURRIED], {
        cwd,
      });
      assert.equal(run.code, 0, `${run.stdout}${run.stderr}\n${bot.output.stderr}`);

      const [id] = readdirSync(join(cwd, "run/calls"));
      const { connection, grade, metrics, harness, events } = JSON.parse(
        readFileSync(join(cwd, "run/calls", id, "record.json")),
      );
      assert.deepEqual([connection.status, connection.codec], ["answered", codec]);
      assert.deepEqual(
        grade.assertions.map(({ verdict }) => verdict),
        ["pass", "pass", "pass"],
      );
      assertLatencies({ metrics, harness }, relay.witness());
      assert.equal(events.findLast(({ type }) => type === "tool").result.item, "lemon cake");
    });
  await Promise.all([passesOver("voice-ws.yaml", "L16"), passesOver("twilio.yaml", "PCMU")]);
});
