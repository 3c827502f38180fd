import type { Vendor } from "../vendor.js";

export const pipecat: Vendor = {
  targets: "host:port, a ws: or wss: URI, or the SIP address of its transport",
  completeTarget: (address, line) => `ws://${address}/${line === "twilio" ? "ws" : "voice"}`,
  exportPack: (policy, tools) => ({
    system_instruction: policy,
    tools: tools.map(({ parameters: { properties, required }, ...named }) => ({ ...named, properties, required })),
  }),
};

/** NVIDIA's agent is built on Pipecat. Its trial keys allow about 40 requests a minute. */
export const nemotron: Vendor = { ...pipecat, concurrency: 1 };
