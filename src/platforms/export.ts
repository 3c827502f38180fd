import type { ToolDefinition } from "../input/tool-definition.js";
import { toolSchema } from "../providers/model/tool-schema.js";
import type { ExportedTool, ExportSettings } from "./vendor.js";
import { type Platform, VENDORS } from "./vendors/index.js";

/** A pack's policy and tools in the form that the platform's API takes. */
export function exportPack(
  pack: { policy?: string | undefined; tools: ToolDefinition[] },
  platform: Platform,
  settings: ExportSettings,
): object {
  const tools = pack.tools.map(toolSchema).map(({ parameters, ...named }) => {
    // The vendors' schemas have no place for additionalProperties.
    const { type, properties, required } = parameters as ExportedTool["parameters"];
    return { ...named, parameters: { type, properties, required } };
  });
  return VENDORS[platform].exportPack(pack.policy ?? "", tools, settings);
}
