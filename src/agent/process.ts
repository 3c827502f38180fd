/**
 * The demo's agent process: Riley as it should be and Riley with a fault, on two SIP addresses.
 * They share one copy of the speech models. It sends its parent the two URIs, and ends when the parent lets go.
 */
import { once } from "node:events";
import { AgentPhone, openAgentSpeech, RILEY_VOICE } from "./agent-phone.js";

// Ctrl-C reaches the whole process group, and the parent still has calls to hang up.
process.on("SIGINT", () => {});
const released = once(process, "disconnect");

const speech = await openAgentSpeech({ tts: RILEY_VOICE, stt: "local" });
const start = (fault?: "claims-without-acting") =>
  AgentPhone.start(speech, { host: "127.0.0.1", port: 0, fault, log: (message) => console.error(`Riley: ${message}`) });
const [sound, faulty] = await Promise.all([start(), start("claims-without-acting")]);
if (process.connected) process.send?.({ sound: sound.uri, faulty: faulty.uri });

await released;
await Promise.all([sound.close(), faulty.close()]);
await speech.close();
