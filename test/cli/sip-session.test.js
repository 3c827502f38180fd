import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { join16, silence, voice } from "../support/audio.js";
import { call, outline, QUICK, recordsIn, wavOf } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";
import { firstLine, headerOf } from "../support/sip-peer.js";
import { assertLatencies, assertTimed, between, during } from "../support/timing.js";

const KEY = "inline:AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwd";

/** Starts a call whose caller has one line to say. */
async function started(t, args = [], options = {}) {
  const far = await farEnd(t);
  const calling = call(t, far.uri, ["--play", "line.wav", ...args], options);
  await far.invited();
  return { far, calling };
}

async function talk(far) {
  await far.play(voice(600));
  await far.turn();
  await far.play(voice(600));
}

describe("within a call", { concurrency: 4 }, () => {
  for (const [how, offer, direction] of [
    ["sendonly", { lines: ["a=sendonly"] }, "recvonly"],
    ["inactive", { lines: ["a=inactive"] }, "inactive"],
    ["address 0.0.0.0", { host: "0.0.0.0" }, "recvonly"],
  ]) {
    test(`a hold by ${how} outlasts the reply timeout, and stays out of the latency and the transcript`, async (t) => {
      const { far, calling } = await started(t, ["--reply-timeout", "2"]);
      await far.answer();
      await far.play(voice(600));
      await far.turn();
      const reinvite = (body, expected) =>
        during(async () => assert.match(await far.request("INVITE", { body }), expected));
      const held = await reinvite(far.sdp(offer), new RegExp(`a=${direction}`));
      await far.play(voice(2600));
      await sleep(200);
      const resumed = await reinvite(far.sdp(), /a=sendrecv/);
      await far.play(join16(silence(500), voice(600)));
      const { json } = await calling;
      assert.deepEqual(outline(json), ["agent speech", "caller speech", "hold", "music sound", "agent speech"]);
      const { caller, agent } = far.witness;
      const [hold, wait] = [between(held, resumed), between(caller.at(-1).end, agent.at(-1).start)];
      assertTimed("heldMs", json.metrics.heldMs, hold, json.harness);
      assertTimed("the latency", json.metrics.responseLatenciesMs[0], between(hold, wait), json.harness);
    });
  }

  test("a re-INVITE may have no SDP, move the port and change the codec", async (t) => {
    const { far, calling } = await started(t);
    const moved = await farEnd(t);
    await far.answer();
    far.play(voice(1500));
    assert.match(await far.request("INVITE"), /^m=audio \d+ RTP\/AVP 0 /m);
    assert.match(await far.request("INVITE", { body: far.sdp({ formats: "18" }) }), /^SIP\/2.0 488/);
    far.stopStreaming();
    assert.match(await far.request("INVITE", { body: moved.sdp({ formats: "8" }) }), /^m=audio \d+ RTP\/AVP 8\r/m);
    while (moved.packets.length < 10) await sleep(50);
    assert.equal(moved.packets[9][1] & 0x7f, 8);
    await far.request("BYE");
    assert.equal((await calling).json.connection.codec, "PCMA");
  });

  for (const [allow, method] of [
    ["INVITE, UPDATE", "UPDATE"],
    ["INVITE", "INVITE"],
  ]) {
    test(`named the refresher, we refresh by ${method} and leave the session as it was`, async (t) => {
      const { far, calling } = await started(t);
      const timer = ["Session-Expires: 2;refresher=uac", "Require: timer"];
      const invite = await far.answer({ lines: [...timer, `Allow: ${allow}`] });
      assert.match(invite, /^Supported: .*timer/m);
      const talking = talk(far);
      for (let refreshes = 0; refreshes < 2; refreshes++) {
        const refresh = await far.next(method);
        assert.equal(headerOf(refresh, "Session-Expires"), "2;refresher=uac");
        assert.equal(refresh.split("\r\n\r\n")[1], method === "INVITE" ? invite.split("\r\n\r\n")[1] : "");
        far.reply(refresh, "200 OK", {
          lines: refreshes === 0 ? timer : [],
          body: method === "INVITE" ? far.sdp() : "",
        });
      }
      await talking;
      const { json } = await calling;
      assert.deepEqual([json.end.reason, json.warnings], ["finished", []]);
    });
  }

  test("the far end's refresh is confirmed, and a missing one ends the call", async (t) => {
    const { far, calling } = await started(t, ["--reply-timeout", "20"]);
    await far.answer({ lines: ["Session-Expires: 90;refresher=uas"] });
    far.play(voice(600));
    const ok = await far.request("UPDATE", { lines: ["Supported: timer", "Session-Expires: 2;refresher=uac"] });
    assert.match(ok, /^Session-Expires: 2;refresher=uac\r$/im);
    assert.equal((await calling).json.end.reason, "session-expired");
    assert.ok(await far.next("BYE"));
  });

  test("a 422 is tried again in the same call, with the interval that it asks for", async (t) => {
    const { far, calling } = await started(t);
    const first = far.invite;
    far.reply(first, "422 Session Interval Too Small", { lines: ["Min-SE: 1800"] });
    await far.next("ACK");
    const second = await far.invited();
    assert.deepEqual(
      ["Session-Expires", "Min-SE"].map((name) => headerOf(second, name)),
      ["1800", "1800"],
    );
    for (const name of ["Call-ID", "From"]) assert.equal(headerOf(second, name), headerOf(first, name));
    assert.equal(Number.parseInt(headerOf(second, "CSeq"), 10), Number.parseInt(headerOf(first, "CSeq"), 10) + 1);
    far.reply(second, "422 Session Interval Too Small", { lines: ["Min-SE: 1800"] });
    assert.equal((await calling).json.connection.sipStatus, 422);
  });

  test("a redirect is reported, and followed only on request", async (t) => {
    const other = await farEnd(t);
    const redirect = (far) => far.reply(far.invite, "302 Moved Temporarily", { contact: other.uri });
    const refused = await started(t);
    redirect(refused.far);
    assert.ok((await refused.calling).json.end.detail.includes(`redirected to ${other.uri}`));
    assert.deepEqual(other.messages, []);

    const { far, calling } = await started(t, ["--follow-redirects"]);
    redirect(far);
    await other.answer();
    await talk(other);
    assert.equal((await calling).code, 0);
  });

  test("redirects stop at a hop limit, carry no credentials to a new host, and reach no emergency number", async (t) => {
    const env = { DIALBENCH_SIP_PASSWORD: "secret" };
    const loop = await started(t, ["--follow-redirects"]);
    for (let hop = 0; hop <= 5; hop++) {
      loop.far.reply(hop === 0 ? loop.far.invite : await loop.far.invited(), "302 Moved", {
        contact: `${loop.far.uri};n=${hop}`,
      });
    }
    assert.match((await loop.calling).json.warnings.at(-1), /given up after 5/);

    const { far, calling } = await started(t, ["--follow-redirects", "--sip-user", "ci"], { env });
    far.reply(far.invite, "302 Moved", { contact: far.uri.replace("127.0.0.1", "localhost") });
    far.reply(await far.invited(), "401 Unauthorized", { lines: ['WWW-Authenticate: Digest realm="r", nonce="n"'] });
    assert.equal((await calling).json.connection.sipStatus, 401);
    assert.ok(!far.messages.join().includes("Authorization"));

    const sos = await started(t, ["--follow-redirects"]);
    sos.far.reply(sos.far.invite, "302 Moved", { contact: sos.far.uri.replace("agent", "911") });
    assert.match((await sos.calling).json.warnings[0], /not followed: it is an emergency number/);
  });

  for (const waits of [true, false]) {
    test(`a transfer is recorded and not dialled, when the agent ${waits ? "waits for news" : "hangs up at once"}`, async (t) => {
      const [{ far, calling }, billing] = [await started(t), await farEnd(t)];
      await far.answer();
      await far.play(voice(600));
      assert.match(await far.request("REFER", { lines: [`Refer-To: "Billing" <${billing.uri}>`] }), /^SIP\/2.0 202/);
      if (waits) {
        assert.match(await far.next("NOTIFY"), /100 Trying\r\n$/);
        assert.match(await far.next("NOTIFY"), /Subscription-State: terminated[\s\S]*200 OK\r\n$/);
      }
      await far.request("BYE");
      const { code, json } = await calling;
      assert.deepEqual([code, json.end.by, json.end.reason], [0, "agent", "transferred"]);
      assert.equal(json.events.find(({ type }) => type === "transfer").target, billing.uri);
      assert.deepEqual(billing.messages, []);
    });
  }

  test("a scenario crosses a menu, follows the transfer that it names, and asserts on the line", async (t) => {
    const [menu, billing] = [await farEnd(t), await farEnd(t)];
    const scenario = `id: menu
followTransfers: ${billing.uri}
caller: { steps: [{ dtmf: 2 }, { play: line.wav }] }
assertions:
  - { id: a, transferredTo: agent }
  - { id: b, hungUpBy: agent }
  - { id: c, heldAtMost: 1s }
  - { id: d, digitsReceived: "1#" }
`;
    const cwd = folderWith(t, { "menu.yaml": scenario, "line.wav": wavOf(voice(600)) });
    const running = dialbench(t, ["run", "menu.yaml", "--agent", menu.uri, ...QUICK], { cwd });
    await menu.answer();
    await menu.play(voice(600));
    await menu.turn();
    assert.deepEqual(
      [...new Set(menu.packets.filter((packet) => (packet[1] & 0x7f) === 101).map((packet) => packet[12]))],
      [2],
    );
    await menu.request("REFER", { lines: [`Refer-To: <${billing.uri}>`] });
    menu.stopStreaming();
    await billing.answer();
    await menu.next("BYE");
    await talk(billing);
    for (const key of ["1", "11"])
      await billing.request("INFO", { type: "application/dtmf-relay", body: `Signal=${key}\r\nDuration=100` });
    await billing.request("BYE");
    const { code, stderr } = await running;
    assert.equal(code, 0, stderr);
    assert.deepEqual(outline(recordsIn(cwd, "out")[0]).slice(0, 5), [
      "agent speech",
      "caller dtmf",
      "transfer",
      "agent speech",
      "caller speech",
    ]);
  });

  test("keys go by INFO on request, and one that comes both ways counts once", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri, ["--dtmf", "4#", "--dtmf-mode", "info", "--reply-timeout", "2"]);
    await far.answer();
    await far.play(voice(600));
    for (const key of "4#") {
      const info = await far.next("INFO");
      assert.ok(info.includes(`Signal=${key}\r\n`));
      far.reply(info, "200 OK");
    }
    far.sendRtp(101, Buffer.from([7, 0x8a, 3, 32]));
    await far.request("INFO", { type: "application/dtmf", body: "7" });
    const { events } = (await calling).json;
    assert.deepEqual(
      events.flatMap(({ speaker, digits }) => (digits ? `${speaker} ${digits}` : [])),
      ["caller 4#", "agent 7"],
    );
  });

  test("SRTP never falls back to plain RTP, and its keys stay out of the record", async (t) => {
    const { far, calling } = await started(t, ["--srtp"]);
    await far.answer();
    const { code, json, stdout } = await calling;
    assert.deepEqual([code, json.end.reason, far.packets], [1, "bad-sdp", []]);
    assert.match(json.end.detail, /no SRTP key/);
    assert.deepEqual(
      json.sip.slice(0, 4).map(({ text }) => firstLine(text).split(" ")[0]),
      ["INVITE", "SIP/2.0", "ACK", "BYE"],
    );
    assert.ok(!stdout.includes(/inline:(\S+)/.exec(far.invite)[1]));
  });

  test("a failed decryption is not silence", async (t) => {
    const { far, calling } = await started(t, ["--srtp", "--reply-timeout", "1"]);
    await far.answer({ body: far.sdp({ protocol: "RTP/SAVP", lines: [`a=crypto:7 AES_CM_128_HMAC_SHA1_80 ${KEY}`] }) });
    const { json } = await calling;
    assert.deepEqual([json.end.reason, json.connection.encrypted], ["srtp-failed", true]);
  });

  test("media that stops with no BYE is named", async (t) => {
    const { far, calling } = await started(t, ["--reply-timeout", "6"]);
    await far.answer();
    await far.play(voice(600));
    await far.turn();
    far.stopStreaming();
    const { json } = await calling;
    assert.deepEqual([json.end.by, json.end.reason], ["network", "media-stopped"]);
    assert.match(json.end.detail, /media stopped, no BYE seen/);
  });

  test("an announcement on a 183 is labelled, and is not the first audio", async (t) => {
    const { far, calling } = await started(t);
    far.reply(far.invite, "183 Session Progress", { tag: "early", body: far.sdp() });
    far.stream();
    await far.play(voice(900));
    await sleep(200);
    await far.answer();
    await sleep(400);
    await talk(far);
    const { json } = await calling;
    assert.deepEqual(outline(json).slice(0, 2), ["announcement sound", "agent speech"]);
    const { witness } = far;
    assertLatencies(json, { ...witness, agent: witness.agent.slice(1) });
  });
});
