import type { Vendor } from "../vendor.js";

export const openaiRealtime: Vendor = {
  targets: "a project id (proj_...), or the address of `dialbench agent --brain openai-realtime`",
  sipServer: { host: "sip.api.openai.com", transports: ["tls"], codecs: ["PCMU"], user: /^proj_\w+$/ },
  exportPack: (policy, tools) => ({
    type: "session.update",
    session: { type: "realtime", instructions: policy, tools: tools.map((tool) => ({ type: "function", ...tool })) },
  }),
};
