/** Finds the IP packet in a frame. */

const ETHERTYPE_IP = new Set([0x0800, 0x86dd]);
/** 802.1Q, and the outer tags of 802.1ad and its forerunner. */
const VLAN_TAGS = new Set([0x8100, 0x88a8, 0x9100]);
const VLAN_TAG_BYTES = 4;

export const ETHERNET = 1;

/** By LINKTYPE_ number: the header's length, and where its EtherType lies if it has one. */
const LINKS: Record<number, { length: number; typeAt?: number }> = {
  [ETHERNET]: { length: 14, typeAt: 12 },
  // The loopback of BSD, macOS and Windows.
  0: { length: 4 },
  108: { length: 4 },
  // Raw IP, under its old numbers too.
  12: { length: 0 },
  14: { length: 0 },
  101: { length: 0 },
  228: { length: 0 },
  229: { length: 0 },
  // Linux cooked, as `-i any` writes it.
  113: { length: 16, typeAt: 14 },
  276: { length: 20, typeAt: 0 },
};

export const isKnownLink = (linkType: number): boolean => linkType in LINKS;

export function ipPacketIn(frame: Buffer, linkType: number): Buffer | undefined {
  const link = LINKS[linkType];
  if (!link || frame.length < link.length) return undefined;
  let start = link.length;
  if (link.typeAt === undefined) return frame.subarray(start);
  let type = frame.readUInt16BE(link.typeAt);
  for (; VLAN_TAGS.has(type) && start + VLAN_TAG_BYTES <= frame.length; start += VLAN_TAG_BYTES) {
    type = frame.readUInt16BE(start + 2);
  }
  return ETHERTYPE_IP.has(type) ? frame.subarray(start) : undefined;
}
