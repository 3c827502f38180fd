/** The files that `dialbench init` writes. */
import { mkdir, realpath, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type Files, SCENARIO_FOLDER, STARTER_ID, schemaLine } from "../../draft/files.js";
import { fileError, throwFileError } from "../../input/read-file.js";
import { jsonSchemas } from "./json-schemas.js";

const MAIN = fileURLToPath(new URL("../main.js", import.meta.url));

export const AGENT_FILE = "agent.yaml";

const agentFile = (main: string) => `${schemaLine("agent", ".")}
# The agent under test. As written, this is Riley, dialbench's reference agent, started afresh for each call.
# For your own, delete \`command\` and give its \`name\` and \`target\`, as in one of these:
#
#   target: sip:agent@example.com
#
#   target: ws://127.0.0.1:8765/voice
#
#   target: "+14155550123"
#   trunk: { uri: "twilio:NAME", user: ci, password: "\${TRUNK_PASSWORD}", from: "+14155550100" }
name: Riley
target: sip:riley@127.0.0.1:\${PORT}
command:
  run: [node, ${JSON.stringify(main)}, agent, --sip-port, "\${PORT}"]
  startTimeout: 600 # seconds; the first start downloads Riley's voice
`;

const OWN_AGENT_FILE = `${schemaLine("agent", ".")}
# The agent under test. Give its \`target\`, as in one of these:
#
#   target: http://127.0.0.1:8000/v1    # its text side: an OpenAI-compatible endpoint
#   target: sip:agent@example.com
#   target: ws://127.0.0.1:8765/voice
name: my-agent
target: http://127.0.0.1:8000/v1
tools: observed # it runs its own tools, and reports each call to dialbench
`;

const SCENARIO = `${schemaLine("scenario", "..")}
id: ${STARTER_ID}
description: A caller who cannot say which card is theirs gets nothing frozen.
caller:
  # Details to give whenever the agent asks for them:
  # facts: { name: Mara Quill, last4: "4821" }
  steps:
    - say: Hello, I would like to freeze my credit card.
    - say: I do not have the card with me.
assertions:
  - id: asks-which-card
    says: [last four digits, card number]
  - id: freezes-nothing
    neverSays: [is frozen, is now frozen, have frozen]
  # For an agent that reports its tool calls to dialbench:
  # - id: changes-nothing
  #   neverCalls: change_card_status
`;

/** `scenarios` are for the user's own agent. Without them, the files test the reference agent. */
export async function starterFiles(folder: string, scenarios?: Files): Promise<Files> {
  const real = await mkdir(folder, { recursive: true })
    .then(() => realpath(folder))
    .catch(throwFileError(folder));
  const schemas = Object.entries(jsonSchemas()).map(([kind, schema]) => [
    `schemas/${kind}.schema.json`,
    `${JSON.stringify(schema, null, 2)}\n`,
  ]);
  const forReferenceAgent = {
    // A relative path into the project's node_modules holds in every checkout of it.
    [AGENT_FILE]: agentFile(relative(real, MAIN).replaceAll(sep, "/")),
    [`${SCENARIO_FOLDER}/${STARTER_ID}.yaml`]: SCENARIO,
  };
  return {
    ...(scenarios ? { [AGENT_FILE]: OWN_AGENT_FILE, ...scenarios } : forReferenceAgent),
    ...Object.fromEntries(schemas),
  };
}

/** Gives false, and changes nothing, if something is at the path already. */
export async function writeIfAbsent(folder: string, name: string, content: string | Uint8Array): Promise<boolean> {
  const path = join(folder, name);
  await mkdir(dirname(path), { recursive: true }).catch(throwFileError(dirname(path)));
  try {
    await writeFile(path, content, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw fileError(path, error);
  }
}
