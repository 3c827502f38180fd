import { type ChildProcess, fork } from "node:child_process";
import { type BirpcReturn, createBirpc } from "birpc";
import pLimit from "p-limit";
import { HarnessError, messageOf } from "../input/errors.js";
import type { Cell, Engine, Outcome, Statements } from "./engine.js";
import { openGateway } from "./pglite-gateway.js";
import type { PgliteFunctions } from "./pglite-process.js";

const START_TIMEOUT_MS = 120_000;
const QUERY_CANCELED = "57014";

class PgliteProcess {
  readonly #child: ChildProcess;
  readonly #rpc: BirpcReturn<PgliteFunctions, object>;
  readonly #gone: Promise<unknown>;

  constructor() {
    const child = fork(new URL("./pglite-process.js", import.meta.url), {
      // Optimising PGlite's WebAssembly costs seconds and over 100 MB, which a call's few queries never repay.
      execArgv: ["--liftoff-only", "--expose-gc"],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.#child = child;
    this.#rpc = createBirpc<PgliteFunctions, object>(
      {},
      { post: (message) => child.send(message), on: (receive) => child.on("message", receive), timeout: -1 },
    );
    this.#gone = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("exit", (code, signal) => resolve(`its process ended with ${signal ?? `code ${code}`}`));
    }).then((cause) => this.#rpc.$close(new Error(cause)));
  }

  get running(): boolean {
    return !this.#rpc.$closed;
  }

  async start(): Promise<void> {
    const timedOut = await this.#within(START_TIMEOUT_MS, this.#rpc.start(), true);
    if (timedOut) throw new HarnessError(`PGlite did not start within ${START_TIMEOUT_MS / 1000} s`);
  }

  /** PGlite ignores `statement_timeout`: ending the process is the only way to stop a statement. */
  execute(sql: Statements, values: Cell[], timeoutMs: number): Promise<Outcome> {
    const fault = { message: "canceling statement due to statement timeout", code: QUERY_CANCELED };
    return this.#within(timeoutMs, this.#rpc.execute(sql, values), { fault });
  }

  async converse(messages: Uint8Array, timeoutMs: number): Promise<Uint8Array> {
    const answer = await this.#within(timeoutMs, this.#rpc.converse(messages), undefined);
    if (!answer) throw new HarnessError("canceling statement due to statement timeout");
    return answer;
  }

  async stop(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#gone;
  }

  async #within<T, Late>(timeoutMs: number, answer: Promise<T>, late: Late): Promise<T | Late> {
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      void this.stop();
    }, timeoutMs);
    try {
      return await answer;
    } catch (error) {
      await this.stop();
      if (timedOut) return late;
      throw new HarnessError(`PGlite failed: ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** PGlite has one connection, which callers take in turn. A process that died is replaced, without its data. */
export async function openPglite(statementTimeoutMs: number): Promise<Engine> {
  const inTurn = pLimit(1);
  let closed = false;
  let current = new PgliteProcess();
  await current.start();
  const withProcess = <T>(work: () => Promise<T>) =>
    inTurn(async () => {
      if (closed) throw new HarnessError("the databases are closed");
      if (!current.running) {
        current = new PgliteProcess();
        await current.start();
      }
      return work();
    });
  return {
    withConnection: (work) =>
      withProcess(() => work((sql, values) => current.execute(sql, values, statementTimeoutMs))),
    loginFor: () => "nologin",
    expose: (role, password) =>
      openGateway({
        role,
        password,
        idleTimeoutMs: statementTimeoutMs,
        borrow: (work) => withProcess(() => work((messages) => current.converse(messages, statementTimeoutMs))),
      }),
    close() {
      closed = true;
      return current.stop();
    },
  };
}
