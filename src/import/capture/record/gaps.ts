/** Says what of one side's audio could not be had from a capture, and why. */
import { CODECS } from "../../../../media/index.js";
import type { Speaker } from "../../sound/conversation.js";
import type { Direction } from "./direction.js";

/** Up to a second of audio may be unreadable, as around a change of key, before words are taken to be missing. */
const HARMLESS_PACKETS = 50;
/** In a longer call, a few packets with no sound may be all that came before the media was sent another way. */
const LONG_SILENCE_MS = 5000;

export interface Gaps {
  isUnheard: boolean;
  warnings: string[];
}

export function gapsInAudio(speaker: Speaker, direction: Direction | undefined, talkMs: number): Gaps {
  if (!direction) {
    const warning = `the capture holds no RTP from the ${speaker}: it sent none, or its audio took a path or a port that was not captured`;
    return { isUnheard: true, warnings: [warning] };
  }
  const { audio, keyFault, unknownCodecs, packets } = direction;
  const decodable = CODECS.map(({ format }) => format.name).join(", ");
  const reasons: [number, string][] = [
    [audio.cut, "the capture kept only the start of each packet; capture with -s 0"],
    [
      audio.undecryptable,
      keyFault ? `it is SRTP with no key, since ${keyFault}` : "it is SRTP, and the key in the SDP does not fit",
    ],
    [audio.unknownCodec, `it is in ${unknownCodecs.join(" and ")}, and dialbench decodes ${decodable}`],
    [packets.malformed, "its packets are malformed"],
  ];
  const what = (count: number) =>
    audio.decoded > 0 ? `${count} packets of the ${speaker}'s audio` : `the ${speaker}'s audio`;
  const warnings = reasons.flatMap(([count, why]) => (count > 0 ? `${what(count)} cannot be read: ${why}` : []));
  if (audio.decoded === 0 && warnings.length === 0) warnings.push(`the ${speaker}'s RTP holds no audio`);
  const isStray = audio.decoded <= HARMLESS_PACKETS && direction.events.length === 0 && talkMs > LONG_SILENCE_MS;
  if (isStray && warnings.length === 0) {
    warnings.push(
      `the capture holds hardly any RTP from the ${speaker}: it was silent, or its audio took another path`,
    );
  }
  const unread = reasons.reduce((sum, [count]) => sum + count, 0);
  return { isUnheard: audio.decoded === 0 || isStray || unread > HARMLESS_PACKETS, warnings };
}
