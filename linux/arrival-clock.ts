/** The kernel's time of arrival, for a socket that Node reads. */
import type { Socket } from "node:dgram";
import { readdirSync } from "node:fs";
import { libc } from "./libc.js";
import { localAddressOf, SOCK_DGRAM, SOL_SOCKET } from "./socket-address.js";
import { createTime, timevalMs } from "./timespec.js";
import { wallClock } from "./wall-clock.js";

const SO_TYPE = 3;
const SIOCGSTAMP = 0x8906;

/** Returns a function that says, within a `message` listener, when that message came. Node reads one at a time. */
export function arrivalClockOf(socket: Socket): () => number {
  const fd = descriptorOf(socket);
  const stamp = createTime();
  // Asking once is what makes the kernel begin to keep the time.
  libc().ioctl(fd, SIOCGSTAMP, stamp);
  wallClock.compare();
  let lastMs = wallClock.comparedMs;
  return () => {
    const isStamped = libc().ioctl(fd, SIOCGSTAMP, stamp) === 0;
    wallClock.compare();
    lastMs = isStamped ? wallClock.monotonicOf(timevalMs(stamp), lastMs) : wallClock.comparedMs;
    return lastMs;
  };
}

/** Node does not tell, so it is looked for among the process's open files. */
function descriptorOf(socket: Socket): number {
  const { address, port } = socket.address();
  const type = new Int32Array(1);
  const isOurs = (fd: number) => {
    if (libc().getsockopt(fd, SOL_SOCKET, SO_TYPE, type, Uint32Array.of(4)) < 0 || type[0] !== SOCK_DGRAM) return false;
    const local = localAddressOf(fd);
    return local?.port === port && local.host === address;
  };
  return readdirSync("/proc/self/fd").map(Number).find(isOurs) ?? -1;
}
