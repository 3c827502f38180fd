/** The C library, through the optional package `koffi`. Numbers and layouts here are those of x64 and arm64. */
import { createRequire } from "node:module";
import { getSystemErrorName } from "node:util";

const PROCESSORS = ["x64", "arm64"];

/** The package's own types are absent wherever the package is. */
interface Koffi {
  load(library: string): { func(declaration: string): (...values: unknown[]) => number };
  errno(): number;
  address(memory: ArrayBufferView): bigint;
}

function declare(koffi: Koffi) {
  // musl answers to this name too.
  const library = koffi.load("libc.so.6");
  return {
    errno: koffi.errno,
    addressOf: koffi.address,
    socket: library.func("int socket(int family, int type, int protocol)"),
    bind: library.func("int bind(int fd, void *address, uint32_t length)"),
    close: library.func("int close(int fd)"),
    getsockname: library.func("int getsockname(int fd, void *address, void *length)"),
    getsockopt: library.func("int getsockopt(int fd, int level, int name, void *value, void *length)"),
    setsockopt: library.func("int setsockopt(int fd, int level, int name, void *value, uint32_t length)"),
    ioctl: library.func("int ioctl(int fd, unsigned long request, void *value)"),
    sendto: library.func("int sendto(int fd, void *bytes, size_t length, int flags, void *to, uint32_t toLength)"),
    recvmmsg: library.func("int recvmmsg(int fd, void *messages, uint32_t count, int flags, void *timeout)"),
    inetPton: library.func("int inet_pton(int family, const char *text, void *bytes)"),
    inetNtop: library.func("uintptr_t inet_ntop(int family, void *bytes, void *text, uint32_t room)"),
    ifNameToIndex: library.func("uint32_t if_nametoindex(const char *name)"),
    ifIndexToName: library.func("uintptr_t if_indextoname(uint32_t index, void *name)"),
    getAffinity: library.func("int sched_getaffinity(int thread, size_t length, void *mask)"),
    setAffinity: library.func("int sched_setaffinity(int thread, size_t length, void *mask)"),
    syscall: library.func("long syscall(long number, long thread, void *value, long flags)"),
    clockGettime: library.func("int clock_gettime(int clock, void *time)"),
    clockNanosleep: library.func("int clock_nanosleep(int clock, int flags, void *until, void *left)"),
  };
}

type Libc = ReturnType<typeof declare>;

let declared: Libc | undefined;

/** Loaded on first use. Throws where `whyNoSystemCalls` has a reason. */
export function libc(): Libc {
  declared ??= declare(createRequire(import.meta.url)("koffi"));
  return declared;
}

/** Nothing if the rest of this folder can be used. */
export function whyNoSystemCalls(): string | undefined {
  if (process.env.DIALBENCH_MEDIA_ENGINE === "dgram") return "DIALBENCH_MEDIA_ENGINE is set to dgram";
  if (process.platform !== "linux" || !PROCESSORS.includes(process.arch)) {
    return `this is ${process.platform} on ${process.arch}, and not Linux on ${PROCESSORS.join(" or ")}`;
  }
  try {
    libc();
    return undefined;
  } catch {
    return "the optional package koffi is missing or did not load";
  }
}

/** The failure of the call just made, worded as Node words it. */
export function lastError(call: string, subject: string): NodeJS.ErrnoException {
  const code = getSystemErrorName(-libc().errno());
  return Object.assign(new Error(`${call} ${code} ${subject}`), { code });
}
