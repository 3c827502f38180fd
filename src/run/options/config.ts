/** `dialbench.yaml` in the current folder: defaults for options that a project always gives. */
import { existsSync } from "node:fs";
import { isIP } from "node:net";
import { z } from "zod";
import { parseHostPort, parseSipUri } from "../../../sip/index.js";
import { InputError } from "../../input/errors.js";
import { expanded, quantity, readBy } from "../../input/fields.js";
import { languageTag } from "../../input/language.js";
import { YamlFile } from "../../input/yaml-file.js";
import { countryCode } from "../../line/phone-number.js";
import { trunk } from "../../line/sip/trunk.js";
import { parseSpec } from "../../providers/speech/spec.js";

export const CONFIG_FILE = "dialbench.yaml";

const read = <Value>(reader: (typed: string) => Value) => readBy(reader, expanded);
const address = (defaultPort: number) =>
  read((typed) => ({ port: defaultPort, ...parseHostPort(typed.replace(/^stun:/, "")) }));

const speechSpec = (kind: "tts" | "stt") =>
  read((spec) => {
    parseSpec(kind, spec);
    return spec;
  });

function ipAddress(typed: string): string {
  const bare = typed.replace(/^\[(.*)\]$/, "$1");
  if (isIP(bare)) return bare;
  throw new InputError("must be an IP address of this machine");
}

function port(typed: string): number {
  if (/^\d+$/.test(typed) && Number(typed) <= 65_535) return Number(typed);
  throw new InputError("must be a whole number from 0 to 65535");
}

function portRange(typed: string) {
  const [min = 0, max = 0, ...more] = typed.split(/\s*(?:[\p{Pd}:]|\.\.)\s*/u).map(Number);
  if (more.length === 0 && [min, max].every(Number.isInteger) && min >= 1024 && max > min && max <= 65_535)
    return { min, max };
  throw new InputError("must be two ports from 1024 to 65535, the lower first, as in 20000-20999");
}

function proxyUri(typed: string): string {
  const uri = /^sips?:/i.test(typed) ? typed : `sip:${typed}`;
  parseSipUri(uri);
  return uri;
}

/** Without a closing slash. */
function httpUrl(typed: string): string {
  const url = URL.parse(typed);
  if (url && /^https?:$/.test(url.protocol) && !url.search && !url.hash) return url.href.replace(/\/+$/, "");
  throw new InputError("must be an http or https URL with no query");
}

/** Each is also the option of the same name. */
export const SETTINGS = {
  language: languageTag,
  tts: speechSpec("tts"),
  stt: speechSpec("stt"),
  caller: expanded,
  judge: expanded,
  whenUnsure: expanded,
  country: read(countryCode),
  proxy: read(proxyUri),
  ca: expanded,
  sipHost: read(ipAddress),
  sipPort: read(port),
  publicAddress: read((typed) => (isIP(typed) ? typed : parseHostPort(typed).host)),
  stun: address(3478),
  rtpPorts: read(portRange),
  drachtio: address(9022),
  httpPort: read(port),
  publicUrl: read(httpUrl),
  maxMinutes: quantity("", 0.01, 1e6),
};

const config = z.strictObject({ ...SETTINGS, trunk }).partial();

export type Config = z.infer<typeof config>;
export type Settings = Omit<Config, "trunk">;

export async function readConfig(path = CONFIG_FILE): Promise<Config> {
  return existsSync(path) ? (await YamlFile.read(path)).parse(config) : {};
}

/** An option outweighs the file, and the file the defaults. */
export async function configured<Options extends object>(options: Options) {
  const { trunk: sharedTrunk, ...fromFile } = await readConfig();
  return { tts: "local", stt: "local", ...fromFile, ...options, sharedTrunk } as Configured<Options>;
}

export type Configured<Options> = Options & Settings & { tts: string; stt: string; sharedTrunk: Config["trunk"] };
