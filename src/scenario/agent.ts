/** The agent under test: a bare address, or an agent file. */
import { existsSync } from "node:fs";
import { z } from "zod";
import { parseSipUri } from "../../sip/uri.js";
import { type ToolsMode, toolsMode } from "../call/record.js";
import { InputError, messageOf } from "../errors.js";
import { text } from "./fields.js";
import { YamlFile } from "./yaml-file.js";

export interface Agent {
  name: string;
  target: string;
  /** Absent: `hosted` with a pack that has tools, else `observed`. */
  tools?: ToolsMode | undefined;
}

/** Text in which `${NAME}` stands for an environment variable. */
const expanded = text.transform((value, context) =>
  value.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const found = process.env[name];
    if (found === undefined) context.addIssue({ code: "custom", message: `the variable ${name} is not set` });
    return found ?? "";
  }),
);

const agentFile = z.strictObject({ name: text.optional(), target: expanded, tools: toolsMode.optional() });

function targetProblem(target: string): string | undefined {
  if (!/^sips?:/i.test(target)) return "must be a SIP URI such as sip:agent@127.0.0.1:5060";
  try {
    const { scheme, parameters } = parseSipUri(target);
    const transport = scheme === "sips" ? "tls" : (parameters.transport ?? "udp").toLowerCase();
    return transport === "udp" ? undefined : `needs SIP over ${transport.toUpperCase()}, and only UDP is supported`;
  } catch (error) {
    return messageOf(error);
  }
}

/** Whether a path is meant as an agent file. A file that cannot be read is left for its reader to complain of. */
export async function isAgentFile(path: string): Promise<boolean> {
  const file = await YamlFile.read(path).catch(() => undefined);
  return file?.has("target") ?? false;
}

export async function loadAgent(given: string): Promise<Agent> {
  const argument = given.trim();
  if (/^sips?:/i.test(argument) || !(/\.ya?ml$/i.test(argument) || existsSync(argument))) {
    const problem = targetProblem(argument);
    if (problem) throw new InputError(`target "${argument}": ${problem}`);
    return { name: argument, target: argument };
  }
  const file = await YamlFile.read(argument);
  const { name, target, tools } = file.parse(agentFile);
  const problem = targetProblem(target);
  if (problem) throw file.error(["target"], problem);
  return { name: name ?? target, target, tools };
}
