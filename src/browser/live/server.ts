/** The server's API, as the live pages use it. */

const TOKEN_KEY = "dialbench-token";

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The token is kept for this tab alone. A link may bring it after `#token=`, which is then taken out of the address. */
export function storedToken(): string | null {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) {
    storeToken(linked);
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem(TOKEN_KEY);
}

export const storeToken = (token: string) => sessionStorage.setItem(TOKEN_KEY, token);

export class Server {
  constructor(
    private readonly token: string,
    private readonly onRefused: () => void,
  ) {}

  async get<Answer>(path: string): Promise<Answer> {
    return (await this.#ask("GET", path)).json();
  }

  async post<Answer>(path: string, body: object = {}): Promise<Answer> {
    const response = await this.#ask("POST", path, body);
    return (response.status === 204 ? undefined : response.json()) as Answer;
  }

  /** An audio element or a link cannot send the token, so each gets the bytes. Revoke the URL when it is done with. */
  async objectUrl(path: string): Promise<string> {
    return URL.createObjectURL(await (await this.#ask("GET", path)).blob());
  }

  async download(path: string, name: string): Promise<void> {
    const href = await this.objectUrl(path);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  async #ask(method: string, path: string, body?: object): Promise<Response> {
    const response = await fetch(path, {
      method,
      headers: { authorization: `Bearer ${this.token}`, ...(body && { "content-type": "application/json" }) },
      body: body && JSON.stringify(body),
    }).catch(() => {
      throw new Error("The server does not answer.");
    });
    if (response.ok) return response;
    if (response.status === 401) this.onRefused();
    const { error = `the server answered ${response.status}` } = await response.json().catch(() => ({}));
    throw new Refusal(response.status, error);
  }
}
