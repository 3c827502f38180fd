import { isIPv4, SocketAddress } from "node:net";

export interface Address {
  host: string;
  port: number;
}

export function sameAddress(a: Address | undefined, b: Address | undefined): boolean {
  return a === b || (a?.port === b?.port && a?.host === b?.host);
}

/** An IP address as sockets report it: IPv6 has many spellings. */
export function canonicalHost(host: string): string {
  return host.includes(":") && !host.includes("%")
    ? new SocketAddress({ address: host, family: "ipv6" }).address
    : host;
}

/** The 4 or 16 bytes of an IP address. */
export function hostBytes(host: string): Buffer {
  if (isIPv4(host)) return Buffer.from(host.split(".").map(Number));
  // A URL spells every group in hexadecimal, an embedded IPv4 address included.
  const [head = [], tail = []] = new URL(`http://[${host.replace(/%.*/, "")}]`).hostname
    .slice(1, -1)
    .split("::")
    .map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill(""), ...tail];
  return Buffer.from(groups.map((group) => group.padStart(4, "0")).join(""), "hex");
}

export function hostOf(bytes: Uint8Array): string {
  if (bytes.length === 4) return bytes.join(".");
  return canonicalHost(
    Buffer.from(bytes)
      .toString("hex")
      .replace(/.{4}(?!$)/g, "$&:"),
  );
}
