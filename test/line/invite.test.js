import assert from "node:assert/strict";
import { test } from "node:test";
import { invite } from "#src/line/sip/invite";

test("a call that was stopped while it waited its turn rings nobody", async () => {
  const uri = "sip:agent@127.0.0.1";
  const signalling = { invite: () => assert.fail("an INVITE was sent") };
  const { outcome, sipStatus } = await invite(
    signalling,
    { uri, sdp: "" },
    { target: uri },
    { signal: AbortSignal.abort() },
  );
  assert.deepEqual([outcome.kind, sipStatus], ["cancelled", null]);
});
