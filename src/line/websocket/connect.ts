import { WebSocket } from "ws";
import { nowMs } from "../../../media/index.js";
import { type Cause, connectFailure, connectTimeout, httpRefusal, MAX_FRAME_BYTES } from "./causes.js";
import type { Attempt, SocketOptions } from "./protocol.js";

/** Opens a WebSocket. `onOpen` runs before any frame is delivered, which a promise could not guarantee. */
export function connect(
  { url: target, headers, ca, connectTimeoutMs }: SocketOptions,
  { zeroMs, signal, onOpen }: { zeroMs: number; signal: AbortSignal; onOpen(socket: WebSocket): void },
): Promise<Attempt> {
  return new Promise((resolve) => {
    const url = new URL(target);
    let connected = false;
    const socket = new WebSocket(url, {
      headers,
      ca,
      maxPayload: MAX_FRAME_BYTES,
      // Compression runs in the thread pool, where a frame's time would depend on other work.
      perMessageDeflate: false,
      finishRequest(request) {
        request.once("socket", (tcp) => tcp.once("connect", () => (connected = true))).end();
      },
    });
    const timer = setTimeout(() => fail(connectTimeout(connectTimeoutMs, connected, url)), connectTimeoutMs);
    const giveUp = () => fail(undefined);
    const onError = (error: Error) => fail(connectFailure(error, url));
    const settle = (outcome: Omit<Attempt, "zeroMs">) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
      resolve({ zeroMs, ...outcome });
    };
    const fail = (cause: Cause | undefined) => {
      settle(cause ? { failure: { ...cause, atMs: nowMs() } } : {});
      socket.terminate();
    };
    signal.addEventListener("abort", giveUp);
    socket.on("error", onError);
    socket.on("unexpected-response", (_, { statusCode = 0 }) => fail(httpRefusal(statusCode)));
    socket.once("open", () => {
      settle({ openAtMs: nowMs() });
      onOpen(socket.off("error", onError));
    });
  });
}
