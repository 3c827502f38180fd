import type { Vendor } from "../vendor.js";

export const cartesia: Vendor = {
  targets: "the imported number, or a URI",
  sipServer: { host: "sip.cartesia.ai", transports: ["tcp", "tls"], codecs: ["PCMU"], user: /^\+?\d+$/ },
  exportPack: (policy, tools, { url }) => ({
    system_prompt: policy,
    tools: tools.map(({ name, description, parameters }) => ({
      name,
      description,
      url: `${url}/v1/tools/${name}`,
      request_body_schema: parameters,
      // Cartesia fills this in from the agent's environment.
      auth: { Authorization: `Bearer \${DIALBENCH_WEBHOOK_TOKEN}` },
    })),
  }),
};
