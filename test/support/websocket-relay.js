/** Passes one call on to a WebSocket agent, and times its audio on the way. */
import { once } from "node:events";
import g711 from "alawmulaw";
import { WebSocket, WebSocketServer } from "ws";
import { nowMs } from "#media/clock";
import { soundsIn, watchArrivals } from "./timing.js";

/** A binary message is voice_ws's, and text is Twilio's. */
function audioIn(data, isBinary) {
  if (isBinary) return { samples: new Int16Array(Uint8Array.from(data).buffer), rateHz: 24_000 };
  return { samples: g711.mulaw.decode(Buffer.from(JSON.parse(data).media?.payload ?? "", "base64")), rateHz: 8000 };
}

/** `witness()` gives the call as timing.js takes it. */
export async function startRelay(t, agentAddress) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  t.after(() => server.close());
  const arrival = watchArrivals(t);
  const [callerFrames, agentFrames] = [[], []];
  let acceptedMs;
  let playedOutMs = 0;

  server.on("headers", () => {
    acceptedMs = nowMs();
  });
  server.on("connection", (caller, { url, headers }) => {
    const ours = Object.entries(headers).filter(([name]) => name.startsWith("x-dialbench"));
    const agent = new WebSocket(agentAddress + url, { headers: Object.fromEntries(ours) });
    const opened = once(agent, "open");
    caller.on("message", (data, binary) => {
      callerFrames.push({ at: arrival(), ...audioIn(data, binary) });
      opened.then(() => agent.send(data, { binary }));
    });
    agent.on("message", (data, binary) => {
      const from = nowMs();
      caller.send(data, { binary });
      // A frame that is sent ahead of real time may have to wait for those before it.
      const to = Math.max(nowMs(), playedOutMs);
      const { samples, rateHz } = audioIn(data, binary);
      // An agent sends nothing while it is silent.
      const silent = new Int16Array(playedOutMs ? ((to - playedOutMs) * rateHz) / 1000 : 0);
      agentFrames.push({ samples: silent, rateHz });
      playedOutMs = to + (samples.length * 1000) / rateHz;
      agentFrames.push({ at: { from, to }, samples, rateHz });
    });
    caller.on("close", () => agent.close());
    agent.on("close", () => caller.close());
  });

  return {
    address: `ws://127.0.0.1:${server.address().port}`,
    witness: () => ({
      answer: { from: acceptedMs, to: callerFrames[0].at.to },
      caller: soundsIn(callerFrames),
      agent: soundsIn(agentFrames),
    }),
  };
}
