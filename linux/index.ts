/** The Linux system calls that Node lacks: when a datagram arrived, many datagrams in one read, and an exact sleep. */

export { arrivalClockOf } from "./arrival-clock.js";
export { whyNoSystemCalls } from "./libc.js";
export { sleepUntil } from "./sleep.js";
export { StampedSocket } from "./stamped-socket.js";
