/** A pack's policy and tools in the form that each platform's API takes. No secret is ever written into one. */

import type { ToolDefinition } from "../input/tool-definition.js";
import { toolSchema } from "../providers/model/tool-schema.js";
import type { Platform } from "./agent-fields.js";
import { CLUE_HEADERS } from "./dialects/elevenlabs.js";
import { CALL_PARAMETER } from "./dialects/vapi.js";

export interface ExportSettings {
  /** Where the platform reaches dialbench. */
  url: string;
  /** Calls come through a carrier, which drops the X-Dialbench header. */
  byNumber: boolean;
}

interface Tool {
  name: string;
  description: string;
  parameters: { type: "object"; properties: Record<string, { description?: string }>; required: string[] };
}

const BEARER = "Bearer <DIALBENCH_WEBHOOK_TOKEN>";

type Form = (policy: string, tools: Tool[], settings: ExportSettings) => object;

const pipecat: Form = (policy, tools) => ({
  system_instruction: policy,
  tools: tools.map(({ parameters: { properties, required }, ...named }) => ({ ...named, properties, required })),
});

const FORMS: Record<Platform, Form> = {
  pipecat,
  nemotron: pipecat,

  livekit: (policy, tools) => ({ instructions: policy, tools }),

  vapi(policy, tools, { url, byNumber }) {
    const server = { url: `${url}/v1/vapi`, headers: { Authorization: BEARER } };
    const parameters = byNumber ? undefined : [{ key: CALL_PARAMETER, value: "{{dialbench}}" }];
    return {
      model: {
        provider: "<PROVIDER>",
        model: "<MODEL>",
        messages: [{ role: "system", content: policy }],
        tools: tools.map((tool) => ({ type: "function", function: tool, server, parameters })),
      },
    };
  },

  retell: (policy, tools, { url }) => ({
    general_prompt: policy,
    general_tools: tools.map((tool) => ({
      type: "custom",
      ...tool,
      url: `${url}/v1/retell`,
      speak_after_execution: true,
    })),
  }),

  elevenlabs(policy, tools, { url, byNumber }) {
    // A conversation fails to start if a tool names a variable that it lacks.
    const request_headers = {
      Authorization: BEARER,
      [CLUE_HEADERS.vendorId]: { variable_name: "system__conversation_id" },
      [byNumber ? CLUE_HEADERS.from : CLUE_HEADERS.id]: {
        variable_name: byNumber ? "system__caller_id" : "sip_dialbench",
      },
    };
    return {
      conversation_config: { agent: { prompt: { prompt: policy } } },
      tools: tools.map(({ name, description, parameters }) => ({
        tool_config: {
          type: "webhook",
          name,
          description,
          api_schema: {
            url: `${url}/v1/elevenlabs/tools/${name}`,
            method: "POST",
            request_headers,
            request_body_schema: described(parameters),
          },
        },
      })),
    };
  },

  cartesia: (policy, tools, { url }) => ({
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

  "openai-realtime": (policy, tools) => ({
    type: "session.update",
    session: { type: "realtime", instructions: policy, tools: tools.map((tool) => ({ type: "function", ...tool })) },
  }),

  "gemini-live": (policy, tools) => ({
    systemInstruction: { parts: [{ text: policy }] },
    tools: tools.map(({ parameters, ...named }) => ({
      functionDeclarations: [{ ...named, parametersJsonSchema: parameters }],
    })),
  }),
};

/** ElevenLabs has the model fill in only the properties that have a description. */
function described({ properties, ...schema }: Tool["parameters"]): Tool["parameters"] {
  const entries = Object.entries(properties).map(([name, property]) => [name, { description: name, ...property }]);
  return { ...schema, properties: Object.fromEntries(entries) };
}

export function exportPack(
  pack: { policy?: string | undefined; tools: ToolDefinition[] },
  platform: Platform,
  settings: ExportSettings,
): object {
  const tools = pack.tools.map(toolSchema).map(({ parameters, ...named }) => {
    // The vendors' schemas have no place for additionalProperties.
    const { type, properties, required } = parameters as Tool["parameters"];
    return { ...named, parameters: { type, properties, required } };
  });
  return FORMS[platform](pack.policy ?? "", tools, settings);
}
