import type { Vendor } from "../vendor.js";

export const livekit: Vendor = {
  targets: "number@host of the inbound trunk, or a URI",
  exportPack: (policy, tools) => ({ instructions: policy, tools }),
};
