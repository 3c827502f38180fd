import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { AgentPhone } from "#src/agent/agent-phone";
import { call } from "#src/api/index";
import { CARD_PACK, folderWith } from "../support/cli.js";

test("the reference agent's phone shows that its tools are wired, in a call that uses none", async (t) => {
  const handler = async ({ answer, signal }) => {
    await answer(() => {});
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
  };
  const phone = await AgentPhone.start(handler, { network: { sipHost: "127.0.0.1" }, log() {} });
  t.after(() => phone.close());
  const options = { pack: CARD_PACK, transcribe: false, replyTimeout: 2, lateEvents: 0, tolerance: 1000 };
  const { record } = await call(phone.uri(), { ...options, out: join(folderWith(t), "run") });
  assert.deepEqual([record.connection.status, record.toolsWired, record.events], ["answered", "tool-list", []]);
});
