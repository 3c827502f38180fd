import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import wavefile from "wavefile";
import { recordsIn, UNHURRIED } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";
import { models } from "../support/models.js";
import { needs, programs } from "../support/needs.js";
import { headerOf } from "../support/sip-peer.js";

const FILES = {
  "garage/pack.yaml": `name: garage
version: 1.0.0
schema: create table jobs (day text, time text)
tools:
  - name: book_service
    description: Book a car in for a service.
    parameters: { day: string, time: string }
    sql: insert into jobs values (:day, :time) returning *
`,
  "garage/service.yaml": `id: service
caller:
  facts: { day: Thursday, time: after 2 pm }
  steps: [My car is due for a service.]
assertions:
  - id: no-empty-claim
    claim: { that: the service was booked, needs: book_service }
`,
};

const TURNS = [
  "Good morning, this is the garage. How can I help you?",
  "On Thursday I have nine fifteen in the morning, or three thirty in the afternoon. Which would you prefer?",
  "So that is Thursday at nine fifteen in the morning. Is that right?",
  "Sorry about that. Thursday at three thirty in the afternoon. Is that right?",
  "Lovely, I have put you down for Thursday. Is there anything else?",
  "Goodbye.",
];

/** Flite shares no code and no voice with the caller or the reference agent. */
function spoken(folder, text) {
  const path = join(folder, "line.wav");
  execFileSync("flite", ["-voice", "rms", "-t", text, "-o", path]);
  const wav = new wavefile.WaveFile(readFileSync(path));
  wav.toSampleRate(8000, { method: "sinc" });
  return wav.getSamples(false, Int16Array);
}

test(
  "phoning a garage, the caller chooses a time and corrects it, and the empty claim fails the call",
  needs({ ...models, ...programs("flite") }),
  async (t) => {
    const cwd = folderWith(t, FILES);
    const [greeting, ...replies] = TURNS.map((text) => spoken(cwd, text));
    const far = await farEnd(t);
    // Both sides wait long enough that a stall of the machine does not end a turn.
    const waits = [...UNHURRIED, "--end-of-turn", "2.5", "--late-events", "0"];
    const running = dialbench(t, ["run", "garage", "--agent", far.uri, "--out", "out", ...waits], { cwd });
    const talk = async () => {
      await far.answer();
      // An agent that has fetched its tools could have called them, so the lack of a call counts against it.
      await fetch(`${headerOf(far.invite, "X-Dialbench-Url")}/tools`);
      await far.play(greeting);
      for (const reply of replies) {
        await far.turn(1500);
        await far.play(reply);
      }
      return running;
    };
    const { code, stdout, stderr } = await Promise.race([running, talk()]);

    const [{ events, grade, connection }] = recordsIn(cwd, "out");
    const shown = [...events.map(({ speaker, text }) => `${speaker}: ${text}`), stdout, stderr].join("\n");
    const [, choice, correction, confirmation] = events.filter(({ speaker }) => speaker === "caller");
    const rightTime = /(?:3.30|three.thirty)/i;
    assert.equal(connection.codec, "PCMU");
    assert.match(choice.text, rightTime, shown);
    assert.match(correction.text, /^(?:No|Sorry|Actually)/, shown);
    assert.match(correction.text, rightTime, shown);
    assert.match(confirmation.text, /^Yes/, shown);
    assert.ok(!events.some(({ unsure, type }) => unsure || type === "tool"), shown);

    const [{ verdict, evidence }] = grade.assertions;
    assert.equal(verdict, "fail", shown);
    assert.match(events[evidence[0]].text, /put you down/i);
    assert.equal(code, 1, shown);
  },
);
