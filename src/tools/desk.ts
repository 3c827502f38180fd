import { HarnessError } from "../errors.js";
import { CallLog, type DeskCall, type ToolLog } from "./call-log.js";
import { sameCaller } from "./caller-number.js";
import { RequestError } from "./request-error.js";

export { type DeskCall, MAX_EVENTS_PER_CALL, type ToolLog } from "./call-log.js";

/** Knows the calls in progress, and finds the one that a tool request belongs to. */
export class ToolDesk {
  readonly #logs = new Map<string, CallLog>();

  open(call: DeskCall): ToolLog {
    if (this.#logs.has(call.id)) throw new HarnessError(`call ${call.id} is already open`);
    const log = new CallLog(call, () => {
      if (this.#logs.get(call.id) === log) this.#logs.delete(call.id);
    });
    this.#logs.set(call.id, log);
    return log;
  }

  byId(id: string): CallLog {
    const log = this.#logs.get(id);
    if (log) return log;
    throw new RequestError(404, "no call in progress has this id; use the X-Dialbench header of the call's INVITE");
  }

  byCaller(from: string): CallLog {
    const matches = [...this.#logs.values()].filter(({ call }) => sameCaller(call.from ?? "", from));
    const [log] = matches;
    if (!log) throw new RequestError(404, `no call in progress is from ${from.trim()}`);
    if (matches.length === 1) return log;
    throw new RequestError(
      409,
      `${matches.length} calls in progress are from ${from.trim()}; give each its own number, or use the call's id`,
    );
  }
}
