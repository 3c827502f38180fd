/** Reads `NAME`, `NAME@URL` and `NAME@URL#KEY_VARIABLE`. Messages never quote a URL, which may hold a secret. */
import { InputError } from "../../input/errors.js";
import { OPENAI_URL } from "../openai-server.js";

const OPENAI_KEY = "OPENAI_API_KEY";
const FORMS = "NAME, NAME@http://HOST:PORT/v1 or NAME@URL#KEY_VARIABLE";
/** Some names hold an @ themselves: `@cf/meta/llama-3-8b`, `claude-haiku@20240307`. */
const NAME_AND_URL = /^(.*?)@([a-z]+:\/\/[^#]*)(?:#(.*))?$/is;
const NAME = /^[\w@./\\][\w@./\\:+~ -]{0,199}$/;
const LOOKS_LIKE_AN_ADDRESS = /:\/\/|.@(?:localhost|.*:\d+(?:\/|$)|.*\/v1|\d+(?:\.\d+){3})/i;

export interface ModelSpec {
  name: string;
  baseUrl: string;
  key: { variable: string; value: string } | undefined;
  /** This is the server that the `OPENAI_*` variables are meant for. */
  isDefaultServer: boolean;
}

export function parseModelSpec(spec: string): ModelSpec {
  const [, name = spec.trim(), url, keyVariable] = NAME_AND_URL.exec(spec.trim()) ?? [];
  if (!NAME.test(name) || LOOKS_LIKE_AN_ADDRESS.test(name)) throw new InputError(`a model is named as ${FORMS}`);

  const configured = process.env.OPENAI_BASE_URL?.trim() || OPENAI_URL;
  const base = url === undefined ? readUrl(configured, "OPENAI_BASE_URL") : readUrl(url, `the URL of model "${name}"`);
  const isDefaultServer = URL.canParse(configured) && new URL(configured).origin === base.origin;
  if (keyVariable !== undefined && !/^[A-Z_][A-Z\d_]*$/.test(keyVariable)) {
    throw new InputError(`model "${name}": after # comes the name of a variable, in capitals, and not the key itself`);
  }

  const variable = keyVariable ?? (isDefaultServer ? OPENAI_KEY : undefined);
  const value = variable && process.env[variable]?.trim();
  if (!value && keyVariable) throw new InputError(`model "${name}" needs a key: set ${keyVariable}`);
  if (!value && base.origin === new URL(OPENAI_URL).origin) {
    const remedy = isDefaultServer
      ? `set ${OPENAI_KEY}, or name a server as NAME@URL`
      : `add #${OPENAI_KEY} to its URL`;
    throw new InputError(`model "${name}" needs a key: ${remedy}`);
  }
  if (value && /[^ -~]/.test(value)) throw new InputError(`${variable} holds a character that no key has`);
  const baseUrl = base.origin + base.pathname.replace(/(?:\/chat\/completions)?\/*$/, "");
  return { name, baseUrl, key: variable && value ? { variable, value } : undefined, isDefaultServer };
}

function readUrl(text: string, what: string): URL {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new InputError(`${what} must be an http: or https: URL`);
  const url = new URL(text);
  if (url.username || url.password || url.search) {
    throw new InputError(`${what} may hold no user, password or query: give a key as NAME@URL#KEY_VARIABLE`);
  }
  return url;
}
