/** A thread that only moves WebSocket audio, so that inference, SQL and grading never delay a frame. */

import { nowMs, PacedStreams, serveStreams } from "../../../media/index.js";
import { connect } from "./connect.js";
import type { Framing, WebSocketProtocol } from "./framing.js";
import type { SocketEvent, SocketOptions, WorkerFunctions } from "./protocol.js";
import { SocketStream } from "./socket-stream.js";
import { TwilioFraming } from "./twilio.js";
import { binaryVoiceWs, jsonVoiceWs } from "./voice-ws.js";

const FRAMINGS: Record<WebSocketProtocol, (options: SocketOptions) => Framing> = {
  voice_ws: binaryVoiceWs,
  "voice_ws-json": jsonVoiceWs,
  twilio: ({ parameters, accountSid }) => new TwilioFraming(parameters, accountSid),
};

const streams = new PacedStreams<SocketStream>("WebSocket line");
const attempts = new Map<number, AbortController>();

const functions: WorkerFunctions = {
  ...streams.functions,
  connect(id, options) {
    const zeroMs = nowMs();
    const framing = FRAMINGS[options.protocol](options);
    const stream = new SocketStream(framing, { ...options, zeroMs }, (event) => dialler.emit(id, event));
    const attempt = new AbortController();
    streams.add(id, stream);
    attempts.set(id, attempt);
    return connect(options, {
      zeroMs,
      signal: attempt.signal,
      onOpen(socket) {
        stream.opened(socket);
        streams.start(stream);
      },
    }).finally(() => attempts.delete(id));
  },
  giveUp: (id) => attempts.get(id)?.abort(),
  close: (id) => streams.remove(id).close(),
};

const dialler = serveStreams<SocketEvent>(streams, functions);
