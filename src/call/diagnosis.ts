/** Says why an answered call had no conversation, and what to check. */
import type { StreamStatus } from "../../media/index.js";
import type { Ending } from "../line/line.js";
import type { CallEvent } from "../record/record.js";

/** A far end that sends packets in its silences, and has sent none for this long, has stopped. */
const STOPPED_MS = 5000;
/** Far less is enough where it does not answer our BYE either. */
const GONE_MS = 400;

const EXPLAINED: Ending["reason"][] = ["interrupted", "harness-error", "media-stopped", "no-ack", "transferred"];

interface AnsweredCall {
  events: readonly CallEvent[];
  media: StreamStatus;
  farEnd: string;
  zeroMs: number;
  line: string;
  byeUnanswered?: boolean;
}

export function diagnose(ending: Ending, call: AnsweredCall): Ending {
  if (EXPLAINED.includes(ending.reason)) return ending;
  const overRtp = call.line === "sip";
  const { events, media, farEnd, zeroMs } = call;
  const because = (reason: Ending["reason"], detail: string): Ending => ({ ...ending, reason, detail });
  const lastSpeech = events.findLast((event) => event.type === "speech" && event.speaker === "agent");

  if (lastSpeech?.type === "speech") {
    const lastPacketMs = media.lastPacketMs ?? 0;
    const sentSilence = lastPacketMs - zeroMs - lastSpeech.endMs > 1000;
    const quietMs = ending.atMs - lastPacketMs;
    const held = events.some((event) => event.type === "hold" && event.endMs > lastPacketMs - zeroMs);
    if (call.byeUnanswered && quietMs > GONE_MS) {
      const detail = `the far end has gone: no RTP came from ${farEnd} in the last ${(quietMs / 1000).toFixed(1)} s, and our BYE was not accepted. Check whether the agent crashed, and that its own BYE could reach us`;
      return { ...because("media-stopped", detail), by: "network" };
    }
    if (overRtp && ending.by === "caller" && sentSilence && !held && quietMs > STOPPED_MS) {
      const detail = `media stopped, no BYE seen: no RTP came from ${farEnd} in the last ${Math.round(quietMs / 1000)} s. If the far end hung up, its BYE did not reach us: check the public address`;
      return { ...because("media-stopped", detail), by: "network" };
    }
    if (ending.reason !== "no-reply") return ending;
    return because("no-reply", `the agent stopped answering${overRtp ? oneWay(events, media, farEnd) : ""}`);
  }

  const { received, malformed, undecryptable } = media.packets;
  if (received === 0 && undecryptable > 0) {
    return because(
      "srtp-failed",
      `answered, but none of the ${undecryptable} packets that came could be decrypted with the key in the far end's SDP`,
    );
  }
  if (events.some(({ type, speaker }) => type === "hold" || speaker === "agent")) return ending;
  if (received === 0 && !overRtp) {
    return because("no-rtp", `connected, but no audio came: check that the agent speaks ${call.line} at this path`);
  }
  if (received === 0 && malformed > 0) {
    return because("no-rtp", `answered, but all ${malformed} packets that came were malformed RTP`);
  }
  if (received === 0) {
    return because(
      "no-rtp",
      `answered, but no RTP came from ${farEnd}: check the firewall, or set the public address with --public-address or --stun`,
    );
  }
  const sounds = [
    ...new Set(events.flatMap((event) => (event.type === "sound" && event.kind !== "announcement" ? event.kind : []))),
  ];
  if (sounds.length > 0) return because("no-speech", `answered, but only ${sounds.join(" and ")} came, and no speech`);
  if (media.firstPacketMs === undefined) {
    return because("no-speech", "answered, but the RTP that came held no audio in an agreed codec");
  }
  return because(
    "silent-rtp",
    "answered, but the audio that came held only silence: check the agent's speech synthesis",
  );
}

export function warningsAbout({ packets, sendError }: StreamStatus): string[] {
  return [
    packets.malformed > 0 && `${packets.malformed} malformed RTP packets were ignored`,
    packets.undecryptable > 0 && `${packets.undecryptable} SRTP packets could not be decrypted`,
    packets.replayed > 0 && `${packets.replayed} SRTP packets had come before, and were dropped`,
    sendError !== undefined && `some RTP could not be sent: ${sendError}`,
  ].filter((warning) => warning !== false);
}

/** An agent that greets and then never reacts most likely cannot hear us. */
function oneWay(events: readonly CallEvent[], media: StreamStatus, farEnd: string): string {
  if (media.sendError) return `, and our audio could not be sent to ${farEnd}: ${media.sendError}`;
  const speakers = events.flatMap((event) => (event.type === "speech" ? event.speaker : []));
  const reacted = speakers.lastIndexOf("agent") > speakers.indexOf("caller");
  return reacted ? "" : ` after its greeting: if the audio is one-way, check that our RTP can reach ${farEnd}`;
}
