import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { InputError } from "../../input/errors.js";

/** RTP and RTCP. */
const PER_CALL = 2;
/** For the run's own files, sockets and threads, and for calls that are closing. */
const SPARE = 100;

/**
 * Opens as many files as the calls will, and closes them again. That finds a limit that is too low before any call
 * does. It also makes Linux grow its table of them now: growing it stops a thread for long enough to delay packets.
 */
export function reserveDescriptors(concurrency: number): void {
  const wanted = concurrency * PER_CALL + SPARE;
  const opened: number[] = [];
  try {
    while (opened.length < wanted) opened.push(openSync(devNull, "r"));
  } catch {
    throw new InputError(
      `${concurrency} calls at once need ${wanted} more open files, and the system allows ${opened.length}: raise the limit with ulimit -n, or lower --concurrency`,
    );
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
  }
}
