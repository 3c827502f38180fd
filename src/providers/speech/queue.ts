import type { SpeechRequest } from "./types.js";

/** In order of urgency: a turn cannot be answered before it has been understood. */
const TASKS = ["understand", "speak"] as const;
export type Task = (typeof TASKS)[number];

interface Waiting {
  task: Task;
  request: SpeechRequest;
  start(): Promise<void>;
}

/** Runs a few jobs at a time: live before background, then by task, then in order of arrival. */
export class SpeechQueue {
  readonly #waiting = new Set<Waiting>();
  #running = 0;

  constructor(private readonly concurrency: number) {}

  get length(): number {
    return this.#running + this.#waiting.size;
  }

  /** An aborted request rejects at once. If its job has started, that keeps its place until it ends. */
  run<T>(task: Task, request: SpeechRequest, job: () => Promise<T>): Promise<T> {
    const { signal } = request;
    if (signal?.aborted) return Promise.reject(signal.reason);
    let entry: Waiting;
    const result = new Promise<T>((resolve, reject) => {
      entry = { task, request, start: () => job().then(resolve, reject) };
      this.#waiting.add(entry);
    });
    this.#startNext();
    return unlessAborted(result, signal).finally(() => this.#waiting.delete(entry));
  }

  #startNext(): void {
    if (this.#running === this.concurrency) return;
    let next: Waiting | undefined;
    for (const entry of this.#waiting) {
      if (!entry.request.signal?.aborted && (!next || rank(entry) < rank(next))) next = entry;
    }
    if (!next) return;
    this.#waiting.delete(next);
    this.#running++;
    // Waiting a turn lets a line's next sentence join the queue before background work takes the place.
    void next.start().then(() =>
      setImmediate(() => {
        this.#running--;
        this.#startNext();
      }),
    );
  }
}

/** Read at each choice, since a background request turns live when a live one joins it. */
function rank({ task, request }: Waiting): number {
  return (request.background ? TASKS.length : 0) + TASKS.indexOf(task);
}

/** Stops waiting for `work` when the signal aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}
