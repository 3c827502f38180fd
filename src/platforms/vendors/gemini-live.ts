import type { Vendor } from "../vendor.js";

export const geminiLive: Vendor = {
  targets: "the address of a bridge such as `dialbench agent --brain gemini-live`",
  exportPack: (policy, tools) => ({
    systemInstruction: { parts: [{ text: policy }] },
    tools: tools.map(({ parameters, ...named }) => ({
      functionDeclarations: [{ ...named, parametersJsonSchema: parameters }],
    })),
  }),
};
