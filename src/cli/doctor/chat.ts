import { completionsUrl } from "../../line/chat/address.js";
import { connects } from "../../platforms/listening.js";
import { fail, ok, type Result } from "./finding.js";

const TIMEOUT_MS = 5000;

/** Only opens a connection, since any request to the endpoint would be a turn of a call. */
export async function checkChatEndpoint(target: string): Promise<Result> {
  const { protocol, host, hostname, port } = completionsUrl(target);
  const address = hostname.replace(/^\[|\]$/g, "");
  try {
    await connects(address, Number(port || (protocol === "https:" ? 443 : 80)), AbortSignal.timeout(TIMEOUT_MS));
    return ok(`${host} takes connections; \`dialbench call\` tries its path, model and key`);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "ABORT_ERR" ? `no answer within ${TIMEOUT_MS / 1000} s` : code;
    return fail(`cannot connect to ${host}: ${cause}`, "start the agent, or correct the target's host and port");
  }
}
