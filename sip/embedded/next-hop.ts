/** Which addresses a request is tried at. Within a dialog, what has worked counts for more than what a URI says. */
import { BlockList, isIP, isIPv6 } from "node:net";
import type { Destination, Flow } from "../core/backend.js";
import { transportOf } from "../uri.js";
import type { Network } from "./network.js";

const PRIVATE = new BlockList();
PRIVATE.addSubnet("10.0.0.0", 8);
PRIVATE.addSubnet("100.64.0.0", 10);
PRIVATE.addSubnet("127.0.0.0", 8);
PRIVATE.addSubnet("169.254.0.0", 16);
PRIVATE.addSubnet("172.16.0.0", 12);
PRIVATE.addSubnet("192.168.0.0", 16);
PRIVATE.addSubnet("0.0.0.0", 8);
PRIVATE.addSubnet("::", 127, "ipv6");
PRIVATE.addSubnet("fc00::", 7, "ipv6");
PRIVATE.addSubnet("fe80::", 10, "ipv6");

export async function flowsFor(network: Network, { hop, origin, pinned }: Destination): Promise<Flow[]> {
  if (pinned) return [pinned];
  if (!origin) return network.locate(hop);

  const { source } = origin;
  const isLive = source.transport !== "udp" && network.isOpen(source);
  const transport = transportOf(hop);
  // A far end behind NAT names an address that only it can reach.
  if (isPrivate(hop.host) && !isPrivate(source.host) && (isLive || !source.isAccepted)) return [source];
  // A dialog made over TLS carries SRTP keys, so it never goes on in the clear.
  const isDowngrade = source.transport === "tls" && transport !== "tls";
  if (isDowngrade && (isLive || !source.isAccepted)) return [source];
  if (transport && !network.transports.includes(transport)) return [source];

  const flows = await network
    .locate(isDowngrade ? { ...hop, scheme: "sips", parameters: {} } : hop)
    .catch(() => [source]);
  const isSource = ({ host, port }: Flow) => host === source.host && (port === source.port || source.isAccepted);
  if (isLive && flows.some(isSource)) return [source];
  // A trunk often records its IP address as the route, while its certificate bears the name that we dialled.
  const serverName = (flow: Flow) =>
    (flow.host === source.host && isIP(hop.host) && source.serverName) || flow.serverName;
  return flows
    .map((flow) => ({ ...flow, serverName: serverName(flow) }))
    .sort((a, b) => Number(b.host === source.host) - Number(a.host === source.host));
}

function isPrivate(host: string): boolean {
  return isIP(host) !== 0 && PRIVATE.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}
