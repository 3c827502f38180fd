import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chooseEngine } from "#media/sockets/udp-socket";
import { otherVoice, voice } from "../support/audio.js";
import { QUICK, wavOf } from "../support/calls.js";
import { folderWith, startDialbench } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";
import { assertTimed, between } from "../support/timing.js";

const KERNEL = { skip: chooseEngine().reason };

/** A call of a greeting and one turn. `act` has the far end and a way to stop dialbench's process. */
async function stalledCall(t, act, { engine = "", threshold = "responseLatencyMs.max<9999", tolerance = 1 } = {}) {
  const far = await farEnd(t);
  const cwd = folderWith(t, { "line.wav": wavOf(otherVoice(900)) });
  const args = ["call", far.uri, ...QUICK, "--tolerance", tolerance, "--play", "line.wav", "--threshold", threshold];
  const { child, ended } = startDialbench(t, args, { cwd, env: { DIALBENCH_MEDIA_ENGINE: engine } });
  const stop = async (forMs, meanwhile = () => {}) => {
    child.kill("SIGSTOP");
    await sleep(forMs / 4);
    meanwhile();
    await sleep(forMs * 0.75);
    child.kill("SIGCONT");
  };
  await act(far, stop);
  const { stdout, stderr, code } = await ended;
  return { ...JSON.parse(stdout), stderr, code, far };
}

async function acrossTheOnset(far, stop) {
  await far.answer();
  await far.play(voice(600));
  await far.turn(100);
  await stop(200, () => far.play(voice(600)));
}

describe("dialbench's process is stopped", { concurrency: 2, skip: process.platform === "win32" }, () => {
  // A busy machine adds stalls of its own, which `tolerance` keeps from being flagged. The figure must need no flag.
  test("for 200 ms across an onset: the figure is the far end's", KERNEL, async (t) => {
    const { metrics, harness, code, far } = await stalledCall(t, acrossTheOnset, { tolerance: 3 });
    const { caller, agent } = far.witness;
    assert.ok(harness.pacingErrorMs.max > 150);
    assertTimed("the response latency", metrics.responseLatenciesMs[0], between(caller[0].end, agent[1].start));
    assert.deepEqual([harness.engine, harness.disturbed, code], ["kernel", undefined, 0]);
  });

  test("across the answer and the greeting: the time to first audio is the far end's", KERNEL, async (t) => {
    let answeredMs;
    const act = async (far, stop) => {
      await far.invited();
      await stop(400, async () => {
        answeredMs = Number(process.hrtime.bigint()) / 1e6;
        far.answer({ mute: true });
        await sleep(100);
        far.play(voice(600));
        far.stream();
      });
      await far.turn(100);
      await far.play(voice(300));
    };
    const { metrics, far } = await stalledCall(t, act, { tolerance: 1000 });
    const witnessed = between({ from: answeredMs, to: answeredMs }, far.witness.agent[0].start);
    assertTimed("timeToFirstAudioMs", metrics.timeToFirstAudioMs, witnessed);
  });

  test("across an onset on dgram: that turn is flagged, and the agent does not fail", async (t) => {
    const { metrics, harness, code, stderr } = await stalledCall(t, acrossTheOnset, { engine: "dgram", tolerance: 3 });
    assert.match(metrics.turns[0].disturbed, /it stood still for \d+ ms as the agent began to speak/);
    assert.deepEqual([metrics.responseLatenciesMs, harness.engine, harness.disturbed], [[null], "dgram", undefined]);
    assert.equal(code, 3);
    assert.match(stderr, /dialbench could not time a turn/);
  });

  test("in the middle of the caller's words: the call is not blamed on the agent", async (t) => {
    const { harness, stderr, far } = await stalledCall(t, async (far, stop) => {
      await far.answer();
      await far.play(voice(600));
      await far.sound();
      await stop(600);
      await far.turn(100);
      await far.play(voice(300));
    });
    assert.match(harness.disturbed, /it left \d+ ms of gaps in a turn of the caller's/);
    // The other checks of timing allow for this figure, so it must not be overstated.
    assertTimed("pacingErrorMs.max", harness.pacingErrorMs.max, { from: 600 - 20, to: far.longestGapMs });
    assert.match(stderr, /dialbench disturbed this call/);
  });
});
