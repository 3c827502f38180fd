import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { voice } from "../support/audio.js";
import { call, QUICK, readJson, recordsIn } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";
import { farEnd, unusedPort } from "../support/far-end.js";
import { unusedTcpPort } from "../support/phones.js";
import { firstLine, headerOf, request } from "../support/sip-peer.js";

const CHALLENGE = { lines: ['Proxy-Authenticate: Digest realm="trunk", nonce="abc"'] };
const SCENARIO = "id: a\ncaller: { steps: [silence: 60] }\nassertions: [{ id: it, calls: book }]";
const hostOf = (far) => far.uri.replace("agent@", "");
const md5 = (text) => createHash("md5").update(text).digest("hex");

describe("trunks", { concurrency: 3 }, () => {
  test("a number is dialled through the configured trunk, and no secret is stored", async (t) => {
    const far = await farEnd(t);
    const config = `trunk: { uri: "${hostOf(far)}", user: ci, password: "\${TRUNK_PASSWORD}", from: +1 415 555 0100 }\npublicAddress: 127.0.0.9\nrtpPorts: 41000-41999`;
    const calling = call(t, "(415) 555-0123", ["--pcap"], {
      files: { "dialbench.yaml": config },
      env: { TRUNK_PASSWORD: "hunter2" },
    });
    far.reply(await far.invited(), "407 Proxy Authentication Required", CHALLENGE);
    const invite = await far.invited();
    const uri = hostOf(far).replace("sip:", "sip:+14155550123@");
    const digest = md5(`${md5("ci:trunk:hunter2")}:abc:${md5(`INVITE:${uri}`)}`);
    assert.equal(firstLine(invite), `INVITE ${uri} SIP/2.0`);
    assert.match(headerOf(invite, "From"), /^<sip:\+14155550100@127\.0\.0\.1>/);
    assert.ok(invite.includes(digest));
    assert.match(invite, /^Contact: .*@127\.0\.0\.9:[\s\S]*^c=IN IP4 127\.0\.0\.9\r\n[\s\S]*^m=audio 41\d\d\d /m);
    far.reply(invite, "407 Proxy Authentication Required", CHALLENGE);

    const { json, cwd, stderr } = await calling;
    assert.match(json.end.detail, /credentials rejected/);
    const stored = ["run.json", `calls/${json.id}/record.json`, `calls/${json.id}/call.pcap`].map((name) =>
      readFileSync(join(cwd, "out", name), "latin1"),
    );
    assert.doesNotMatch(stored.join() + stderr, new RegExp(`hunter2|${digest}`));
    assert.match(stored[1], /Proxy-Authorization/);
  });

  test("more than 20 calls need --yes, and then keep to the trunk's rate", async (t) => {
    const far = await farEnd(t);
    const cwd = folderWith(t, {
      "a.yaml": SCENARIO,
      "agent.yaml": `target: "+14155550123"\ntrunk: { uri: "${hostOf(far)}", callsPerSecond: 10 }`,
    });
    const args = ["run", "a.yaml", "--agent", "agent.yaml", "--repeat", 21, "--concurrency", 21, ...QUICK];
    const refused = await dialbench(t, args, { cwd });
    assert.deepEqual([refused.code, far.messages], [2, []]);
    assert.match(
      refused.stderr,
      /21 calls to \+14155550123 through a trunk, for at most 105 minutes in all; give --yes/,
    );

    const running = dialbench(t, [...args, "--yes"], { cwd });
    for (let calls = 0; calls < 21; calls++) far.reply(await far.invited(), "486 Busy Here");
    assert.equal((await running).json.calls.attempted, 21);
    const starts = recordsIn(cwd, "out").map(({ startedAt }) => Date.parse(startedAt));
    assert.ok(starts.at(-1) - starts[0] > 1900);
  });

  test("each simultaneous call has a caller's number of its own, by which its tool calls find it", async (t) => {
    const far = await farEnd(t);
    const cwd = folderWith(t, { "a.yaml": SCENARIO });
    const port = await unusedTcpPort();
    const line = ["--trunk", hostOf(far), "--from", "+14155550100,+14155550101", "--http-port", port];
    const running = dialbench(t, ["run", "a.yaml", "--agent", "+14155550123", "--repeat", 3, ...line, ...QUICK], {
      cwd,
      env: { DIALBENCH_WEBHOOK_TOKEN: "token" },
    });
    for (const size of [2, 1]) {
      const invites = [];
      while (invites.length < size) far.reply(invites[invites.push(await far.invited()) - 1], "180 Ringing");
      for (const invite of invites) {
        const [from] = /\+\d+/.exec(headerOf(invite, "From"));
        const body = JSON.stringify({ type: "tool", name: "book", arguments: { from } });
        const response = await fetch(`http://127.0.0.1:${port}/v1/events?from=${from}`, {
          method: "POST",
          body,
          headers: { authorization: "Bearer token" },
        });
        assert.equal(response.status, 202);
      }
      for (const invite of invites) far.reply(invite, "486 Busy Here");
    }
    assert.match((await running).stderr, /3 calls to \+14155550123, 2 at a time/);
    for (const { connection, events } of recordsIn(cwd, "out")) {
      assert.deepEqual(
        events.map((event) => event.arguments.from),
        [connection.from],
      );
    }
  });

  test("a cap on minutes hangs up and places no more", async (t) => {
    const far = await farEnd(t);
    const cwd = folderWith(t, { "a.yaml": SCENARIO });
    const args = [
      "run",
      "a.yaml",
      "--agent",
      far.uri,
      "--repeat",
      5,
      "--concurrency",
      1,
      "--max-minutes",
      "0.03",
      ...QUICK,
    ];
    const running = dialbench(t, args, { cwd });
    await far.answer();
    await far.next("BYE");
    const { code, stderr } = await running;
    assert.deepEqual([code, recordsIn(cwd, "out").length, readJson(cwd, "out/run.json").status], [1, 1, "capped"]);
    assert.match(stderr, /stopped at its cap of 0.03 minutes/);
  });

  test("an INVITE that nobody expects is rejected, and the call goes on", async (t) => {
    const [far, stranger] = [await farEnd(t), await farEnd(t)];
    const calling = call(t, far.uri);
    await far.answer();
    stranger.peer = far.peer;
    stranger.send(request("INVITE", { callId: "stranger", body: stranger.sdp() }));
    assert.ok(await stranger.next("SIP/2.0 4"));
    await far.play(voice(600));
    const { code, json } = await calling;
    assert.equal(code, 0);
    assert.ok(!JSON.stringify(json.sip).includes("stranger"));
  });
});

describe("doctor", { concurrency: 2 }, () => {
  const examine = async (t, args, env) => {
    const { code, json } = await dialbench(t, ["doctor", "--json", ...args], {
      env: { DIALBENCH_CACHE_DIR: folderWith(t), ...env },
    });
    return { code, ...Object.fromEntries(json.map((finding) => [finding.check, finding])) };
  };

  test("with nothing configured it contacts nobody, and says how to get the models", async (t) => {
    const found = await examine(t, []);
    assert.deepEqual([found.code, found.SIP.status, found.RTP.status, found.Webhook.status], [0, "ok", "ok", "ok"]);
    assert.match(found.Voice.mend, /dialbench models/);
  });

  test("it tries the trunk's credentials and the public URL, and places no call", async (t) => {
    const [far, port] = [await farEnd(t), await unusedTcpPort()];
    const args = [
      "--trunk",
      hostOf(far),
      "--sip-user",
      "ci",
      "--http-port",
      port,
      "--public-url",
      `http://localhost:${port}`,
    ];
    const examining = examine(t, args, { DIALBENCH_SIP_PASSWORD: "wrong", DIALBENCH_WEBHOOK_TOKEN: "token" });
    for (let tries = 0; tries < 2; tries++)
      far.reply(await far.next("OPTIONS"), "407 Proxy Authentication Required", CHALLENGE);
    const { code, Trunk, Webhook } = await examining;
    assert.deepEqual([code, Trunk.status, Webhook.status], [1, "fail", "ok"]);
    assert.match(Trunk.detail, /rejected the credentials of ci/);
    assert.ok(far.messages.every((text) => text.startsWith("OPTIONS")));
  });

  test("every failure comes with a way to mend it", async (t) => {
    const taken = createSocket("udp4");
    await once(taken.bind(0, "127.0.0.1"), "listening");
    t.after(() => taken.close());
    const dead = `http://127.0.0.1:${await unusedTcpPort()}`;
    const args = [
      "--sip-port",
      taken.address().port,
      "--http-port",
      await unusedTcpPort(),
      "--public-url",
      dead,
      "--tts",
      "openai",
    ];
    const found = await examine(t, args, { OPENAI_API_KEY: "key", OPENAI_BASE_URL: `${dead}/v1` });
    for (const check of ["SIP", "Voice", "Webhook"])
      assert.deepEqual([found[check].status, typeof found[check].mend], ["fail", "string"]);
    const { Agent } = await examine(t, [`sip:a@127.0.0.1:${await unusedPort()}`, "--connect-timeout", 1]);
    assert.equal(Agent.status, "fail");
  });
});
