/** Phones that we did not write. */
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { resample } from "#media/codecs/resample";
import { RATE } from "./audio.js";
import { wavOf } from "./calls.js";
import { folderWith, startProgram } from "./cli.js";
import { unusedPort } from "./far-end.js";

const BARESIP_RATES = { PCMU: 8000, PCMA: 8000, G722: 16_000, opus: 48_000 };

/**
 * baresip, which answers by itself, plays `samples` (8 kHz) and records what it hears. `prefix` runs it elsewhere.
 * `before` is given its RTP ports before it starts.
 */
export async function startBaresip(
  t,
  samples,
  { codec = "PCMU", srtp, host = "127.0.0.1", prefix = [], args = [], before } = {},
) {
  const port = await unusedPort();
  const mediaPort = (await unusedPort()) & ~1;
  const mediaPorts = `${mediaPort}-${mediaPort + 20}`;
  const rate = BARESIP_RATES[codec];
  const audio = await resample({ samples, sampleRateHz: RATE }, rate);
  const modules = ["g711", "g722", "opus", "aufile", "aubridge", "sndfile", "srtp"].map((name) => `module ${name}.so`);
  const folder = folderWith(t, {
    "speech.wav": wavOf(audio.samples, rate),
    accounts: `<sip:agent@${host}>;regint=0;answermode=auto;audio_codecs=${codec}/${rate}/1${srtp ? ";mediaenc=srtp-mand" : ""}\n`,
    config: [
      `sip_listen ${host}:${port}`,
      `net_interface ${host}`,
      `rtp_ports ${mediaPorts}`,
      "module_path /usr/lib/baresip/modules",
      "audio_source aufile,speech.wav",
      "audio_player aubridge,nowhere",
      "audio_alert aubridge,nowhere",
      "opus_stereo no",
      "opus_sprop_stereo no",
      ...modules,
      "module_app account.so",
      "module_app menu.so",
      "",
    ].join("\n"),
  });
  await before?.(mediaPorts);
  const [program, ...rest] = [...prefix, "baresip", "-f", folder, "-t", "120", ...args];
  const phone = startProgram(t, program, rest, { cwd: folder });
  await phone.printed(/baresip is ready/);
  return {
    ...phone,
    uri: `sip:agent@${host}:${port}`,
    port,
    mediaPorts,
    /** The path of what it heard. */
    async recording() {
      await phone.printed(/terminated|session closed/);
      phone.child.kill("SIGINT");
      await phone.ended;
      return join(
        folder,
        readdirSync(folder).find((name) => name.endsWith("-dec.wav")),
      );
    },
  };
}

/** SIPp, for one call. `scenario` is XML, or the name of a built-in one. It exits 0 only if the call went as written. */
export async function startSipp(t, scenario, args = [], files = {}) {
  const [port, mediaPort] = [await unusedPort(), await unusedPort()];
  const isXml = scenario.includes("<");
  const cwd = folderWith(t, {
    ...files,
    ...(isXml && { "scenario.xml": `<?xml version="1.0"?>\n<scenario>${scenario}</scenario>` }),
  });
  const local = ["-i", "127.0.0.1", "-p", port, "-mi", "127.0.0.1", "-mp", mediaPort & ~3, "-ci", "127.0.0.1"];
  const all = [
    ...(isXml ? ["-sf", "scenario.xml"] : ["-sn", scenario]),
    ...local,
    "-m",
    1,
    "-nostdin",
    "-timeout",
    30,
    "-timeout_error",
    ...args,
  ];
  return {
    ...startProgram(t, "sipp", all.map(String), { cwd }),
    uri: `sip:agent@127.0.0.1:${port}`,
    port,
    mediaPort: mediaPort & ~3,
  };
}

export async function unusedTcpPort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export const isRoot = { "root, for captures and network namespaces": process.getuid?.() === 0 };
