/** All of media that the rest of dialbench may use. It knows nothing of SIP. */

export { nowMs } from "./clock.js";
export { CODECS, type Codec, FRAME_MS, findCodec, requireCodec, telephoneEventsFor } from "./codecs/codecs.js";
export { clamp16, concatSamples, durationMs, type Pcm } from "./codecs/pcm.js";
export { RateConverter } from "./codecs/rate-converter.js";
export { resample } from "./codecs/resample.js";
export { decodeWav, decodeWavChannels, encodeWav, wavPieces } from "./codecs/wav.js";
export { CallAudio } from "./engine/call-audio.js";
export { MediaEngine, type MediaStream } from "./engine/engine.js";
export { type PacedStream, PacedStreams } from "./engine/paced-streams.js";
export type {
  Address,
  Impairments,
  PortRange,
  Route,
  StreamEvent,
  StreamFunctions,
  StreamReport,
  StreamStatus,
} from "./engine/protocol.js";
export { serveStreams } from "./engine/serve.js";
export type { StreamControls } from "./engine/stream-thread.js";
export { ThreadPool } from "./engine/thread-pool.js";
export { EARLY_MS, Hearing, type Sound } from "./hearing/hearing.js";
export { PAUSE_MS } from "./hearing/sound-detector.js";
export { clipEdges, isLoud, levelOf, type Span } from "./hearing/speech-edges.js";
export { Track } from "./hearing/track.js";
export { backgroundLoop, NOISE_KINDS } from "./impairment/background.js";
export { seededRandom } from "./impairment/random.js";
export { canonicalHost, hostOf } from "./rtp/address.js";
export { KEY_DOWN_MS } from "./rtp/dtmf.js";
export { type Announced, type OverheardReport, OverheardStream } from "./rtp/overheard.js";
export { isRtp } from "./rtp/packet.js";
export { type Datagram, encodePcap } from "./rtp/pcap.js";
export type { Played } from "./rtp/playout.js";
export { findPublicAddress } from "./sockets/stun.js";
export { chooseEngine } from "./sockets/udp-socket.js";
