import assert from "node:assert/strict";
import { test } from "node:test";
import { voice } from "../support/audio.js";
import { call, outline } from "../support/calls.js";
import { farEnd } from "../support/far-end.js";

const [host, port, secret] = process.env.DIALBENCH_TEST_DRACHTIO?.split(":") ?? [];
const skip = !host && "needs a drachtio-server, as DIALBENCH_TEST_DRACHTIO=host:port:secret";

test("one setting sends a whole call through drachtio, with a hold and a transfer", { skip }, async (t) => {
  const far = await farEnd(t);
  const files = { "dialbench.yaml": `drachtio: ${host}:${port}` };
  const calling = call(t, far.uri, ["--play", "line.wav"], { files, env: { DIALBENCH_DRACHTIO_SECRET: secret } });
  await far.answer();
  await far.play(voice(600));
  await far.turn();
  assert.match(await far.request("INVITE", { body: far.sdp({ lines: ["a=sendonly"] }) }), /a=recvonly/);
  assert.match(await far.request("INVITE", { body: far.sdp() }), /a=sendrecv/);
  await far.request("REFER", { lines: ["Refer-To: <tel:+14155550199>"] });
  await far.next("NOTIFY");
  assert.match(await far.next("NOTIFY"), /200 OK/);
  await far.request("BYE");
  const { code, json } = await calling;
  assert.deepEqual([code, outline(json)], [0, ["agent speech", "caller speech", "hold", "transfer"]]);
});
