import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { join16, otherVoice, silence, voice } from "../support/audio.js";
import { call, outline, QUICK, recordsIn, wavOf } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";
import { headerOf } from "../support/sip-peer.js";
import { assertLatencies, assertTimed, between, during } from "../support/timing.js";

async function run(t, steps, metric, act, args = []) {
  const far = await farEnd(t);
  const cwd = folderWith(t, {
    "a.yaml": `id: a\ncaller: { steps: [${steps}] }\nassertions: [{ id: it, metric: "${metric}" }]`,
    "line.wav": wavOf(otherVoice(900)),
    "mm.wav": wavOf(otherVoice(300)),
    "halting.wav": wavOf(join16(otherVoice(500), silence(1500), otherVoice(500), silence(1000))),
  });
  const running = dialbench(t, ["run", "a.yaml", "--agent", far.uri, ...QUICK, ...args], { cwd });
  await far.answer();
  await act(far);
  const { json: summary } = await running;
  return { summary, record: recordsIn(cwd, "out")[0], witness: far.witness };
}

describe("callers who behave like people", { concurrency: 4 }, () => {
  for (const yields of [true, false]) {
    test(`an agent that ${yields ? "yields to" : "talks through"} an interruption`, async (t) => {
      const { record, witness } = await run(t, "{ play: line.wav, interrupt: 1 }", "yieldRate>=1", async (far) => {
        const speaking = far.play(voice(5000));
        await far.sound();
        if (!yields) return speaking;
        await sleep(200);
        far.stopPlaying();
        await far.turn(600);
        await far.play(voice(600));
      });
      const [greeting, interruption] = record.events;
      assert.equal(interruption.manner, "interruption");
      assert.ok(interruption.startMs - greeting.startMs >= 980);
      const overlap = between(witness.caller[0].start, witness.agent[0].end);
      assertTimed("stopMs", record.metrics.interruptions[0].stopMs, overlap, record.harness);
      assert.deepEqual(
        record.metrics.interruptions.map(({ yielded }) => yielded),
        [yields],
      );
      assert.deepEqual(
        record.metrics.turns.map(({ outcome }) => outcome),
        [yields ? "answered" : "overlapped"],
      );
    });
  }

  test("a backchannel is no turn, and one that finds no speech to go under is not said", async (t) => {
    const steps = "{ play: mm.wav, backchannel: 0.5 }, { play: line.wav }, { play: mm.wav, backchannel: 3 }";
    const { record } = await run(t, steps, "selectivity>=1", async (far) => {
      await far.play(voice(3000));
      await far.turn();
      await far.play(voice(600));
    });
    assert.deepEqual(
      record.events.flatMap(({ file }) => file ?? []),
      ["mm.wav", "line.wav"],
    );
    assert.deepEqual([record.metrics.backchannels[0].talkedThrough, record.metrics.turns.length], [true, 1]);
  });

  test("a reply within the caller's pause is an overlap, and trailing silence is not part of the turn", async (t) => {
    const { record, witness } = await run(t, "{ play: halting.wav }", "agentInterruptionRate=0", async (far) => {
      await far.play(voice(600));
      await far.turn();
      await far.play(voice(500));
    });
    const { responseLatenciesMs, overlappedTurns, agentInterruptions } = record.metrics;
    assert.deepEqual(
      [responseLatenciesMs, overlappedTurns, agentInterruptions, record.grade.passed],
      [[null], 1, 1, false],
    );
    const [{ startMs, endMs }, { caller }] = [record.events[1], witness];
    assertTimed("the turn's length", endMs - startMs, between(caller[0].start, caller.at(-1).end), record.harness);
  });

  test("a silent caller lets the agent prompt it", async (t) => {
    const act = async (far) => {
      await far.play(join16(voice(600), silence(3500), voice(600)));
      await far.turn();
      await far.play(voice(600));
    };
    const { record } = await run(t, "{ silence: 10 }, { play: line.wav }", "talkOverMs.max=0", act, [
      "--reply-timeout",
      "2",
    ]);
    assert.deepEqual(outline(record), ["agent speech", "agent speech", "caller speech", "agent speech"]);
  });

  test("speech that resumes after a pause is the same turn, and the wait enters no latency", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri, ["--play", "line.wav", "--end-of-turn", "3"]);
    await far.answer();
    await far.play(join16(voice(500), silence(2500), voice(500)));
    await far.turn();
    await far.play(voice(500));
    const { json } = await calling;
    assert.deepEqual(outline(json), ["agent speech", "agent speech", "caller speech", "agent speech"]);
    assertLatencies(json, far.witness);
  });

  test("the caller waits for the real answer after filler and a tool call", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri, ["--play", "line.wav", "--end-of-turn", "1.5"]);
    const url = headerOf(await far.answer(), "X-Dialbench-Url");
    await far.play(voice(500));
    await far.turn();
    await far.play(join16(voice(500), silence(300)));
    const reported = await during(() =>
      fetch(`${url}/events`, { method: "POST", body: '{"type":"tool","name":"look_up"}' }),
    );
    await far.play(join16(silence(2200), voice(500)));
    const { metrics, harness } = (await calling).json;
    const { caller, agent } = far.witness;
    const [line, filler, answer] = [caller.at(-1), ...agent.slice(-2)];
    for (const [figure, witnessed] of Object.entries({
      responseMs: between(line.end, filler.start),
      toolEndMs: between(line.end, reported),
      realAnswerMs: between(line.end, answer.start),
      longestGapMs: between(filler.end, answer.start),
    })) {
      assertTimed(figure, metrics.turns[0][figure], witnessed, harness);
    }
  });
});
