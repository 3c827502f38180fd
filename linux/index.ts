/** The Linux system calls that Node lacks: when a datagram arrived, many datagrams in one read, and waking on time. */

export { arrivalClockOf } from "./arrival-clock.js";
export { whyNoSystemCalls } from "./libc.js";
export { hurryThread, keepThreadOnCore } from "./scheduling.js";
export { sleepUntil } from "./sleep.js";
export { StampedSocket } from "./stamped-socket.js";
