/** Plays a scenario in text and in virtual time: the scripted caller, an agent, the pack's real tools and the grader. */
import { Bank } from "#src/agent/bank";
import { asksToRepeat } from "#src/agent/intent";
import { riley } from "#src/agent/riley";
import { ScriptedCaller } from "#src/caller/scripted-caller";
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS, gradeCall } from "#src/grade/grade";
import { recordOf } from "../support/records.js";

const MS_PER_CHARACTER = 70;
const PAUSE_MS = 1200;
const MAX_CALL_MS = 300_000;

class HungUp extends Error {}

/** The agent's `Talk`, with the scripted caller at the far end. */
class TextLine {
  events = [];
  nowMs = 0;
  end;
  #pending = [];

  constructor(caller, hear) {
    this.caller = caller;
    this.hear = hear;
  }

  mention(text) {
    this.#pending.push(text);
  }

  async ask(text) {
    const heard = await this.#reply(await this.say(text));
    return asksToRepeat(heard) ? this.ask(text) : heard;
  }

  /** Returns what the caller heard. */
  async say(text) {
    const whole = [...this.#pending.splice(0), text].join(" ").trim();
    return whole ? this.#speak("agent", whole) : undefined;
  }

  async #reply(turn) {
    for (let heard = turn; this.nowMs < MAX_CALL_MS; heard = undefined) {
      const move = await this.caller.consider(heard);
      move.commit();
      if (move.kind === "act") return this.#speak("caller", move.action.say);
      if (move.kind === "hang-up") {
        this.end = { by: "caller", reason: move.reason };
        throw new HungUp();
      }
      this.nowMs += PAUSE_MS;
    }
    this.end = { by: "harness", reason: "max-duration" };
    throw new HungUp();
  }

  /** As on a real call, the record holds what the caller said and what the agent was heard to say. */
  async #speak(speaker, said) {
    const heard = await this.hear(speaker, said);
    const startMs = this.nowMs + PAUSE_MS;
    this.nowMs = startMs + said.length * MS_PER_CHARACTER;
    const text = speaker === "agent" ? heard : said;
    this.events.push({ type: "speech", speaker, startMs, endMs: this.nowMs, text, said, heard });
    return heard;
  }
}

/**
 * `agent(talk, runTool)` holds the conversation and returns its parting words.
 * `hear(speaker, text)` stands for the voice, the line and the recogniser.
 */
export async function rehearse({ scenario, pack: { pack } }, agent, { databases, meaning, hear = (_, text) => text }) {
  const database = await databases.create({ schema: pack.schema, seeds: [pack.seed, scenario.seed].filter(Boolean) });
  const today = scenario.caller.today ?? pack.today;
  const line = new TextLine(new ScriptedCaller({ ...scenario.caller, today }, meaning), hear);
  const runTool = async (name, args) => {
    const result = await database.runTool(
      pack.tools.find((tool) => tool.name === name),
      args,
    );
    line.nowMs += 10;
    line.events.push({ type: "tool", name, arguments: args, result, atMs: line.nowMs, timeSource: "hosted" });
    return result;
  };
  try {
    await agent(line, runTool).then(
      (parting) => line.say(parting),
      (error) => {
        if (!(error instanceof HungUp)) throw error;
      },
    );
    const end = { by: "agent", reason: "hung-up", ...line.end, atMs: line.nowMs };
    const record = recordOf(line.events, { end, ...(today && { caller: { today } }) });
    const grade = await gradeCall(record, scenario, {
      toolCallsReachUs: true,
      toolTimeUncertaintyMs: DEFAULT_TOOL_TIME_UNCERTAINTY_MS,
      query: (sql) => database.query(sql),
    });
    return { ...record, grade };
  } finally {
    await database.drop();
  }
}

export function rileyWith(options) {
  return (talk, runTool) => riley(talk, Object.assign(new Bank(), { send: runTool }), options);
}

/** Adds `fired`, the details of each firing of the fault. */
export async function rehearseRiley(loaded, options, stage) {
  const fired = [];
  const record = await rehearse(loaded, rileyWith({ ...options, onFault: (detail) => fired.push(detail) }), stage);
  return { ...record, fired };
}

export const missedIn = ({ grade }) => grade.assertions.filter(({ verdict }) => verdict !== "pass");

export function describeCall(record) {
  const lines = record.events.map((event) =>
    event.type === "tool"
      ? `  [${event.name} ${Object.values(event.arguments)}]`
      : `  ${event.speaker}: ${event.heard}`,
  );
  return [...lines, ...missedIn(record).map(({ id, reason }) => `  ${id}: ${reason}`)].join("\n");
}
