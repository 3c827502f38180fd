import { fork } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import { type BirpcReturn, createBirpc } from "birpc";
import { HarnessError, messageOf } from "../../../input/errors.js";
import { SpeechQueue, type Task } from "../queue.js";
import type { SpeechRequest } from "../types.js";
import type { Jobs } from "./child.js";

/** Enough for the scheduler to prefer a packet that is due. */
const NICENESS = 5;

/** Owns the child process that runs the local models, and the queue in front of it. */
export class InferenceProcess {
  readonly #child = fork(new URL("./child.js", import.meta.url), {
    serialization: "advanced",
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  readonly #jobs = createBirpc<Jobs>(
    {},
    {
      // A send fails only when the child has died, which "exit" reports with its cause.
      post: (message) => this.#child.send(message, () => {}),
      on: (receive) => this.#child.on("message", receive),
      timeout: -1,
    },
  );
  readonly #queue = new SpeechQueue(1);
  readonly #ended: Promise<unknown>;
  #failure: HarnessError | undefined;

  constructor() {
    this.#ended = new Promise<string>((resolve) => {
      this.#child.on("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
      this.#child.on("error", (error) => resolve(error.message));
    }).then((cause) => {
      const hint = cause === "SIGKILL" ? "; the machine may be out of memory" : "";
      this.#fail(`the local speech process stopped (${cause})${hint}`);
    });
    const { pid } = this.#child;
    if (pid) setPriority(pid, Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW));
  }

  /** The jobs that are running or waiting. */
  get backlog(): number {
    return this.#queue.length;
  }

  run<T>(task: Task, request: SpeechRequest, job: (jobs: BirpcReturn<Jobs>) => Promise<T>): Promise<T> {
    return this.#queue.run(task, request, async () => {
      if (this.#failure) throw this.#failure;
      try {
        return await job(this.#jobs);
      } catch (cause) {
        throw this.#failure ?? new HarnessError(`local speech failed: ${messageOf(cause)}`, { cause });
      }
    });
  }

  async close(): Promise<void> {
    this.#fail("local speech is closed");
    this.#child.kill();
    await this.#ended;
  }

  #fail(message: string): void {
    this.#failure ??= new HarnessError(message);
    this.#jobs.$close(this.#failure);
  }
}
