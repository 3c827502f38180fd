/** Endings that are easy to lay at the wrong door, through the command line. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, test } from "node:test";
import { silence, voice } from "../support/audio.js";
import { call, QUICK, readJson, recordsIn, wavOf } from "../support/calls.js";
import { dialbench, folderWith, startDialbench } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";
import { agent, bookTable, PATIENT, project } from "../support/load.js";

/** It greets, and then sends and answers nothing, like a process that was killed. */
async function greetAndDie(far) {
  await far.answer();
  await far.play(voice(600));
  far.stopStreaming();
  far.sip.removeAllListeners("message");
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("whose fault it was", { concurrency: 3 }, () => {
  test("a far end that dies after its greeting is a miss with the cause, in call and in load", async (t) => {
    const [one, other] = await Promise.all([farEnd(t), farEnd(t)]);
    const [called, loaded] = await Promise.all([
      call(t, one.uri),
      dialbench(t, ["load", other.uri, ...QUICK, "--calls", 1, "--http-port", 0]),
      greetAndDie(one),
      greetAndDie(other),
    ]);
    assert.deepEqual([called.code, called.json.end.reason, called.json.grade.passed], [1, "media-stopped", false]);
    assert.match(called.stderr, /the far end has gone: no RTP came/);
    assert.deepEqual([loaded.code, loaded.json.endings, loaded.json.causes.connect], [1, { "media-stopped": 1 }, 1]);
  });

  test("a far end that only falls quiet, and accepts our BYE, has not died", async (t) => {
    const far = await farEnd(t);
    const quiet = far.answer().then(() => far.play(voice(600)).then(() => far.stopStreaming()));
    const [{ code, json }] = await Promise.all([call(t, far.uri), quiet]);
    assert.deepEqual([code, json.end.reason], [0, "finished"]);
  });

  test("--resume places again a call that dialbench failed, and only that one", async (t) => {
    const far = await agent(t, { onCall: bookTable });
    let asked = 0;
    const hook = createServer((_request, response) => response.writeHead(++asked === 1 ? 500 : 204).end());
    await once(hook.listen(0, "127.0.0.1"), "listening");
    t.after(() => hook.close());
    const file = `target: ${far.uri}\nhooks: { beforeCall: "http://127.0.0.1:${hook.address().port}/" }\n`;
    const cwd = project(t, { "agent.yaml": file });
    const run = (...more) =>
      dialbench(t, ["run", "book.yaml", "--agent", "agent.yaml", "--repeat", 2, ...PATIENT, ...more], { cwd });

    const first = await run();
    assert.deepEqual([first.code, first.json.completion, first.json.calls.cutShort], [3, 1, 1]);
    assert.match(first.stderr, /Cut short +1 call, by dialbench itself/);
    const { code, json } = await run("--resume");
    assert.deepEqual([code, asked, json.calls.passed, json.attempts.superseded], [0, 3, 2, 1]);
  });

  test("a second run on one folder is refused, and SIGHUP ends the first as Ctrl-C does", async (t) => {
    const far = await farEnd(t);
    // The agent's command answers the probe for it, and redirects the call to a far end that the test can work.
    const script = `require("fs").writeFileSync("pid", String(process.pid));
      const socket = require("dgram").createSocket("udp4").bind(Number(process.env.PORT), "127.0.0.1");
      socket.on("message", (request, { port }) => {
        const copied = String(request).match(/^(Via|From|To|Call-ID|CSeq):.*/gm);
        const lines = ["SIP/2.0 302 Moved", ...copied, "Contact: <${far.uri}>", "Content-Length: 0", "", ""];
        if (!String(request).startsWith("ACK")) socket.send(lines.join("\\r\\n"), port, "127.0.0.1");
      });`;
    const command = JSON.stringify([process.execPath, "agent.cjs"]);
    const file = `target: sip:a@127.0.0.1:\${PORT}\nfollowRedirects: true\ncommand: ${command}\n`;
    const cwd = project(t, { "agent.cjs": script, "agent.yaml": file });
    const args = ["run", "book.yaml", "--agent", "agent.yaml", ...PATIENT, "--resume"];
    const first = startDialbench(t, args, { cwd });
    await far.answer();
    const second = await dialbench(t, args, { cwd });
    assert.equal(second.code, 2);
    assert.match(second.stderr, /out: another server or command is using it/);

    const pid = Number(readFileSync(join(cwd, "pid"), "utf8"));
    first.child.kill("SIGHUP");
    await far.next("BYE");
    first.child.kill("SIGHUP");
    assert.equal((await first.ended).code, 130);
    assert.equal(readJson(cwd, "out", "run.json").status, "interrupted");
    assert.deepEqual([recordsIn(cwd, "out").map(({ end }) => end.reason), isRunning(pid)], [["interrupted"], false]);
  });

  test("a SIP user with a line break is refused, wherever it is given", async (t) => {
    const cwd = folderWith(t, {
      "own.yaml": 'target: sip:a@127.0.0.1:9\ncredentials: { user: "a\\nb", password: c }\n',
      "trunk.yaml": 'target: "+14155550123"\ntrunk: { uri: "sip:127.0.0.1:9", user: "a\\rb", password: c }\n',
    });
    for (const args of [["sip:a@127.0.0.1:9", "--sip-user", "a\nb"], ["own.yaml"], ["trunk.yaml"]]) {
      const { code, stderr } = await dialbench(t, ["call", ...args], { cwd, env: { DIALBENCH_SIP_PASSWORD: "c" } });
      assert.equal(code, 2);
      assert.match(stderr, /must be one line/);
    }
  });

  test("--play of a silent file gets a warning", async (t) => {
    const far = await agent(t, { refuses: () => true });
    const { stderr } = await call(t, far.uri, ["--play", "hush.wav"], { files: { "hush.wav": wavOf(silence(500)) } });
    assert.match(stderr, /warning: --play hush.wav is silent/);
  });
});
