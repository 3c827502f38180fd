import { BlockList, isIPv6 } from "node:net";
import type { MediaStream } from "../../../media/index.js";
import { formatHostPort, localAddressFor, parseSipUri, resolveHost } from "../../../sip/index.js";
import { SipPhone } from "../../line/sip/phone.js";
import type { Callee, Network } from "../../line/sip/settings.js";
import type { Route } from "../../run/route.js";
import { type Finding, fail, finding, ok, type Result, warn } from "./finding.js";

const PRIVATE = new BlockList();
PRIVATE.addSubnet("10.0.0.0", 8);
PRIVATE.addSubnet("100.64.0.0", 10);
PRIVATE.addSubnet("127.0.0.0", 8);
PRIVATE.addSubnet("172.16.0.0", 12);
PRIVATE.addSubnet("192.168.0.0", 16);
PRIVATE.addSubnet("::1", 128, "ipv6");
PRIVATE.addSubnet("fc00::", 7, "ipv6");
const isPrivate = (address: string) => PRIVATE.check(address, isIPv6(address) ? "ipv6" : "ipv4");

export async function* checkNetwork({ callee }: Route, network: Network): AsyncGenerator<Finding> {
  const uri = /^sips?:/i.test(callee.target) ? callee.target : callee.trunk?.uri;
  const farHost = uri && parseSipUri(network.proxy ?? uri).host;
  let phone: SipPhone;
  try {
    phone = await SipPhone.start(network, uri);
  } catch (error) {
    yield finding("SIP", fail(error, "correct that setting, or leave it out for a free port on the usual address"));
    return;
  }
  try {
    yield finding(
      "SIP",
      ok(`${network.drachtio ? "drachtio listens" : "listening"} on ${formatHostPort(phone.signalling.address)}`),
    );
    const media = await phone
      .openMedia({ ...callee, farHost: farHost ?? "127.0.0.1", listener() {} })
      .catch((error: Error) => error);
    if (media instanceof Error) {
      yield finding("RTP", fail(media, "choose another range with --rtp-ports, or another server with --stun"));
    } else {
      await media.stream.close(0);
      yield finding("RTP", checkRange(network));
      yield finding("Public address", await checkAddress(phone, media.stream, farHost));
    }
    const check = callee.trunk ? "Trunk" : "Agent";
    yield finding(
      check,
      uri ? await checkFarEnd(phone, callee.trunk?.uri ?? uri, callee) : ok("no trunk or SIP target is named"),
    );
  } finally {
    await phone.close();
  }
}

function checkRange({ rtpPorts }: Network): Result {
  if (!rtpPorts) return ok("on free ports");
  const { min, max } = rtpPorts;
  return ok(`UDP ${min} to ${max}, enough for ${Math.floor((max - min + 1 - (min % 2)) / 2)} calls at once`);
}

async function checkAddress(
  { publicHost }: SipPhone,
  stream: MediaStream,
  farHost: string | undefined,
): Promise<Result> {
  const mapped = stream.publicAddress;
  if (mapped && mapped.port !== stream.port) {
    return warn(
      `${mapped.host}, behind a NAT that changes ports (${stream.port} became ${mapped.port})`,
      "calls work if the far end sends audio back to where ours comes from, as carriers do; otherwise forward --rtp-ports",
    );
  }
  if (publicHost) return ok(publicHost);
  const [local, far] = farHost
    ? await Promise.all([localAddressFor(farHost), resolveHost(farHost)]).catch(() => [])
    : [];
  if (!local || !far || !isPrivate(local) || isPrivate(far)) return ok("none is needed");
  return warn(
    `this machine has the private address ${local}, so it is behind NAT`,
    "give --stun HOST or --public-address ADDRESS",
  );
}

async function checkFarEnd(phone: SipPhone, uri: string, { credentials, trunk }: Callee): Promise<Result> {
  const answer = await phone.signalling.probe(uri, credentials);
  if ("cause" in answer) {
    return fail(
      answer.cause,
      "check the host, port and transport; some far ends ignore OPTIONS, so also try `dialbench call`",
    );
  }
  if (answer.status === 401 || answer.status === 407) {
    return credentials
      ? fail(`${uri} rejected the credentials of ${credentials.user}`, "check the user name and the password")
      : fail(`${uri} wants credentials`, "give --sip-user and DIALBENCH_SIP_PASSWORD");
  }
  if (trunk?.register) {
    const refusal = await phone.register(trunk, credentials, () => {}).catch((error: Error) => error);
    if (refusal) return fail(refusal, "check the user name and the password, or set register: false");
  }
  const detail = `${uri} answered OPTIONS with ${answer.status} in ${Math.round(answer.roundTripMs)} ms`;
  return answer.status === 403 ? warn(detail, "check that it allows this machine's public address") : ok(detail);
}
