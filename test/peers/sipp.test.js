import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { join16, PROMPTS, prompts, readSamples, silence, voice } from "../support/audio.js";
import { call, outline, QUICK, wavOf } from "../support/calls.js";
import { startCapture, tshark, witnessIn } from "../support/capture.js";
import { folderWith, startDialbench } from "../support/cli.js";
import { needs, programs } from "../support/needs.js";
import { isRoot, startBaresip, startSipp } from "../support/phones.js";
import { assertLatencies, assertTimed } from "../support/timing.js";

const send = (...lines) => `<send><![CDATA[\n${lines.flat().join("\n")}\n]]></send>`;
const sdp = (version, ...more) => [
  "Content-Type: application/sdp",
  "Content-Length: [len]",
  "",
  "v=0",
  `o=- 1 ${version} IN IP4 [local_ip]`,
  "s=-",
  "c=IN IP4 [media_ip]",
  "t=0 0",
  "m=audio [media_port] RTP/AVP 0",
  ...more,
];
const EMPTY = ["Content-Length: 0"];
const CONTACT = "Contact: <sip:agent@[local_ip]:[local_port]>";
const reply = (status, rest = EMPTY, tag = "") =>
  send(
    `SIP/2.0 ${status}`,
    "[last_Via:]",
    "[last_From:]",
    `[last_To:]${tag}`,
    "[last_Call-ID:]",
    "[last_CSeq:]",
    CONTACT,
    rest,
  );
const ask = (method, cseq, rest = EMPTY) =>
  send(
    `${method} [next_url] SIP/2.0`,
    "Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]",
    "From:[$to];tag=sipp",
    "To:[$from]",
    "Call-ID: [call_id]",
    `CSeq: ${cseq} ${method}`,
    CONTACT,
    rest,
  );
const holding = (pattern) =>
  `<action><ereg regexp="${pattern}" search_in="msg" check_it="true" assign_to="seen"/></action>`;
const expect = (what, pattern) => `<recv ${what}>${pattern ? holding(pattern) : ""}</recv>`;
const reinvite = (cseq, direction, mirrored) =>
  ask("INVITE", cseq, sdp(cseq + 1, `a=${direction}`)) +
  '<recv response="100" optional="true"/>' +
  expect('response="200"', `a=${mirrored}`) +
  ask("ACK", cseq);
const answer = (...headers) => `
  <recv request="INVITE" rrs="true"><action>
    <ereg regexp=".*" search_in="hdr" header="From:" assign_to="from"/>
    <ereg regexp=".*" search_in="hdr" header="To:" assign_to="to"/>
  </action></recv>
  ${reply("200 OK", [...headers, ...sdp(1)], ";tag=sipp")}<recv request="ACK"/><Reference variables="from,to"/>`;

async function against(t, scenario) {
  const sipp = await startSipp(t, `${scenario}<Reference variables="seen"/>`);
  const { json } = await call(t, sipp.uri, ["--reply-timeout", "20"]);
  const { code, stderr } = await sipp.ended;
  assert.equal(code, 0, stderr);
  return json;
}

describe("SIPp as the far end", { ...needs(programs("sipp")), concurrency: 4 }, () => {
  test("holds, takes the call back and transfers it", async (t) => {
    const record = await against(
      t,
      `${answer()}${reinvite(1, "sendonly", "recvonly")}<pause milliseconds="500"/>${reinvite(2, "sendrecv", "sendrecv")}
      ${ask("REFER", 3, ["Refer-To: <tel:+14155550199>", ...EMPTY])}<recv response="202"/>
      ${expect('request="NOTIFY"', "100 Trying")}${reply("200 OK")}${expect('request="NOTIFY"', "terminated")}${reply("200 OK")}
      ${ask("BYE", 4)}<recv response="200"/>`,
    );
    assert.deepEqual([outline(record), record.end.reason], [["hold", "transfer"], "transferred"]);
  });

  test("gives 422, then names us the refresher", async (t) => {
    const record = await against(
      t,
      `<recv request="INVITE"/>${reply("422 Session Interval Too Small", ["Min-SE: 2", ...EMPTY], ";tag=a")}<recv request="ACK"/>
      ${answer("Session-Expires: 2;refresher=uac", "Require: timer", "Allow: INVITE, ACK, BYE, UPDATE")}
      ${expect('request="UPDATE"', "Session-Expires: 2")}${reply("200 OK")}${ask("BYE", 1)}<recv response="200"/>`,
    );
    assert.deepEqual([record.connection.sipStatus, record.end.by], [200, "agent"]);
  });

  test("calls us, and gets the call's id in the 200", async (t) => {
    const waiting = startDialbench(t, ["call", "inbound", ...QUICK]);
    const [, address] = await waiting.printed(/Waiting for a call at sip:dialbench@(\S+)/);
    assert.equal((await (await startSipp(t, "uac", ["-d", 500, address])).ended).code, 0);
    const record = JSON.parse((await waiting.ended).stdout);
    assert.deepEqual([record.connection.status, record.connection.inbound, record.end.by], ["answered", true, "agent"]);
    assert.ok(
      record.sip.some(({ direction, text }) => direction === "sent" && text.includes(`X-Dialbench: ${record.id}`)),
    );
  });
});

describe("baresip", { ...needs({ ...programs("baresip", "tshark"), ...prompts }), concurrency: 2 }, () => {
  const script = () => {
    const hello = readSamples(join(PROMPTS, "hello-world.wav"));
    return join16(silence(300), hello, silence(3500), hello, silence(20_000));
  };

  test("as an agent that places calls", async (t) => {
    const cwd = folderWith(t, { "line.wav": wavOf(voice(700)) });
    const waiting = startDialbench(t, ["call", "inbound", "--play", "line.wav", ...QUICK], { cwd });
    const [, uri] = await waiting.printed(/Waiting for a call at (\S+)/);
    await startBaresip(t, script(), { args: ["-e", `/dial ${uri}`] });
    const { code, stdout } = await waiting.ended;
    assert.deepEqual([code, outline(JSON.parse(stdout))], [0, ["agent speech", "caller speech", "agent speech"]]);
  });

  test("--pcap opens as a VoIP call, and the record's figures are tshark's", needs(isRoot), async (t) => {
    const phone = await startBaresip(t, script());
    const capture = await startCapture(t, [phone.port, phone.mediaPorts]);
    const { json, cwd } = await call(t, phone.uri, [
      "--play",
      "line.wav",
      "--dtmf",
      "5",
      "--pcap",
      "--reply-timeout",
      "4",
    ]);
    const path = join(cwd, "out/calls", json.id, "call.pcap");
    assert.equal(await tshark(path, "-Y", "_ws.malformed"), "");
    assert.match(await tshark(path, "-Y", "sip"), /INVITE[\s\S]*Status: 200[\s\S]*ACK[\s\S]*BYE/);
    assert.match(await tshark(path, "-Y", "rtcp"), /Sender Report/);
    assert.match(phone.output.stdout + phone.output.stderr, /received event: '5'|DTMF.*5/i);

    const [, theirPort] = /^m=audio (\d+)/m.exec(json.sip.find(({ text }) => text.startsWith("SIP/2.0 200")).text);
    const streams = (await tshark(path, "-q", "-z", "rtp,streams")).split("\n").filter((row) => /g711U/.test(row));
    assert.equal(streams.length, 2);
    const columns = streams.map((row) => row.trim().split(/\s+/)).find((row) => row[3] === theirPort);
    const [lost, meanJitter] = [columns[9], columns[15]].map(Number);
    assert.equal(json.packets.lost, lost);
    assert.ok(Math.abs(json.quality.jitterMs - meanJitter) < 0.1, `${json.quality.jitterMs} and ${meanJitter}`);
    assert.equal(typeof json.quality.mos, "number");

    // The times in that file are dialbench's own. Those of the capture are the kernel's.
    const witness = await witnessIn(await capture.stop(), phone.port);
    assertLatencies(json, witness);
    const trips = { from: Math.min(...witness.roundTripsMs), to: Math.max(...witness.roundTripsMs) };
    assertTimed("roundTripMs", json.quality.roundTripMs, trips, json.harness);
  });
});
