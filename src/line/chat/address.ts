/** The address of an agent's text side: the base URL of an OpenAI-compatible endpoint. */
import { InputError } from "../../input/errors.js";

export const isChat = (target: string): boolean => /^https?:/i.test(target);

export function parseChatUrl(target: string): URL {
  const url = /^https?:\/\//i.test(target) ? URL.parse(target) : null;
  if (!url) throw new InputError("must be the URL of a chat endpoint, such as http://127.0.0.1:8000/v1");
  url.hash = "";
  return url;
}

/** Users paste the whole route as often as its base. A query stays, since some hosts keep their version there. */
export function completionsUrl(target: string): URL {
  const url = parseChatUrl(target);
  url.pathname = `${url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "")}/chat/completions`;
  return url;
}
