import type { CallView } from "../../report/views.js";
import { fineMillis, integer, millis, percent, when, words } from "../format.js";
import { Facts } from "../parts/facts.js";

export function LinePanel({ call: { record, isDated } }: { call: CallView }) {
  const { connection, quality, callerQuality, packets, metrics, harness } = record;
  const troubled =
    packets && (["lost", "reordered", "discarded", "malformed"] as const).map((n) => `${packets[n]} ${n}`);
  return (
    <>
      {quality && <Quality title="The agent's audio" quality={quality} />}
      {callerQuality && <Quality title="The caller's audio" quality={callerQuality} />}
      <h3 class="section">Connection</h3>
      <Facts
        facts={[
          ["Outcome", `${words(connection.status)}${connection.sipStatus ? ` (${connection.sipStatus})` : ""}`],
          [connection.inbound ? "Called by" : "Target", record.agent.target],
          ["From", connection.from],
          ["Line", connection.line],
          ["Conditions", record.conditions],
          ["Codec", connection.codec ? `${connection.codec}${connection.encrypted ? ", encrypted" : ""}` : undefined],
          ["Packets", packets && `${integer(packets.sent)} sent, ${integer(packets.received)} received`],
          ["Of the far end's", troubled?.join(", ")],
          ["Our pacing error", harness?.pacingErrorMs && `p99 ${fineMillis(harness.pacingErrorMs.p99)}`],
          ["Started", isDated ? when(record.startedAt) : undefined],
          ["Call id", record.id],
        ]}
      />
      <h3 class="section">Setting up</h3>
      <Facts
        facts={[
          ["Dial to ringing", millis(metrics.ringMs)],
          ["Dial to answer", millis(metrics.answerMs)],
          ["Answer to first packet", millis(metrics.firstPacketMs)],
          ["Answer to first audio", millis(metrics.timeToFirstAudioMs)],
        ]}
      />
    </>
  );
}

function Quality({ title, quality }: { title: string; quality: NonNullable<CallView["record"]["quality"]> }) {
  return (
    <>
      <h3 class="section">{title}</h3>
      <Facts
        layout="strip"
        facts={[
          ["Estimated MOS", quality.mos?.toFixed(2) ?? "–"],
          ["Loss", percent(quality.loss)],
          ["Jitter", fineMillis(quality.jitterMs)],
          ["Worst jitter", fineMillis(quality.maxJitterMs)],
          ["Round trip", fineMillis(quality.roundTripMs)],
        ]}
      />
    </>
  );
}
