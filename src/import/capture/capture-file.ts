/** A `.pcap` or `.pcapng` file, with any number of SIP calls in it. */
import { open } from "node:fs/promises";
import { InputError } from "../../input/errors.js";
import { type PendingCall, type ReadOptions, sideAmong } from "../reader.js";
import { MAX_OPEN_CALLS, OpenCalls } from "./calls/open-calls.js";
import { DamagedCapture } from "./file/format.js";
import { FrameReader } from "./file/frames.js";
import { callInCapture } from "./record/record.js";

/** A call must be heard before the next is asked for, since its packets are read from the file again. */
export async function* callsInCapture(file: string, options: ReadOptions): AsyncGenerator<PendingCall | InputError> {
  const agent = sideAmong(["answering", "calling"], options.agentSide, "a capture");
  const handle = await open(file);
  try {
    const reader = new FrameReader(handle);
    const calls = new OpenCalls(reader);
    let damage: DamagedCapture | undefined;
    let count = 0;
    for (let hasMore = true; hasMore && !options.signal?.aborted; ) {
      hasMore = await reader
        .readBatch((frame) => calls.add(frame))
        .catch((error: unknown) => {
          if (!(error instanceof DamagedCapture)) throw error;
          damage = error;
          return false;
        });
      if (!hasMore) calls.end();
      options.onBytes(reader.position);
      for (const call of calls.takeOver()) {
        count++;
        yield callInCapture(call, { file, agent, captureMs: calls.nowMs });
      }
    }
    if (options.signal?.aborted) return;
    if (damage) throw new InputError(`cannot be read beyond byte ${reader.position}: ${damage.message}`);
    const omissions = [
      ...(reader.isCutShort ? ["it is cut short in the middle of a packet"] : []),
      ...omissionsOf(calls),
    ];
    if (count === 0) throw new InputError(`holds no call: ${[whyNone(calls), ...omissions].join("; ")}`);
    for (const omission of omissions) options.onWarning(omission);
  } finally {
    await handle.close();
  }
}

function whyNone({ seen }: OpenCalls): string {
  if (seen.frames === 0) return "it has no packets";
  if (seen.sip + seen.cutSip + seen.malformedSip > 0) return "its SIP has no readable INVITE that starts one";
  const what = seen.strayRtp > 0 ? "it has RTP, but no SIP to say whose that is" : "it has no SIP";
  return `${what} (SIP over TLS or a WebSocket cannot be read)`;
}

function omissionsOf({ seen, network }: OpenCalls): string[] {
  const counted: [number, string][] = [
    [seen.begunBefore, "calls that began before the capture did were left out"],
    [seen.cutSip, "SIP messages were left out because only their start was captured; capture with -s 0"],
    [seen.malformedSip, "malformed SIP messages were left out"],
    [seen.crowdedOut, `calls were ended early, since more than ${MAX_OPEN_CALLS} were under way`],
  ];
  return [
    ...counted.flatMap(([count, what]) => (count > 0 ? `${what} (${count})` : [])),
    ...[...network.unknownLinks].map((type) => `packets of link type ${type} were left out`),
  ];
}
