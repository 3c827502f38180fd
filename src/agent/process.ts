/**
 * The demo's agent process: Riley as it should be and Riley with a fault, on two SIP addresses.
 * They share one copy of the speech models. It sends its parent the two URIs, and ends when the parent lets go.
 */
import { once } from "node:events";
import { AgentPhone } from "./agent-phone.js";
import { NO_FAULT, openAgentSpeech, RILEY_VOICE, rulesBrain, speaking } from "./call-handler.js";

// Ctrl-C reaches the whole process group, and the parent still has calls to hang up.
for (const signal of ["SIGINT", "SIGHUP"]) process.on(signal, () => {});
const released = once(process, "disconnect");

const speech = await openAgentSpeech({ tts: RILEY_VOICE, stt: "local" });
const log = (message: string) => console.error(`Riley: ${message}`);
const brain = rulesBrain({ faults: [NO_FAULT, "claims-without-acting"], log });
const phone = await AgentPhone.start(speaking(brain, speech), { log });
if (process.connected) process.send?.({ sound: phone.uri(), faulty: phone.uri("claims-without-acting") });

await released;
await phone.close();
await speech.close();
