/** The server's API, as the live pages use it. */

const TOKEN_KEY = "dialbench-token";

/** The status of a request that got no answer. */
export const NO_ANSWER = 0;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const noAnswer = () => new Refusal(NO_ANSWER, "The server does not answer.");

/** Whether the same request may succeed later. */
export const isOutage = (error: unknown): boolean =>
  !(error instanceof Refusal) || error.status === NO_ANSWER || error.status >= 500;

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

export const forgetToken = () => sessionStorage.removeItem(TOKEN_KEY);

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

  async delete(path: string): Promise<void> {
    await this.#ask("DELETE", path);
  }

  /** `fetch` does not tell how much has been sent. */
  upload<Answer>(path: string, body: Blob | FormData, signal: AbortSignal, onSent: (share: number) => void) {
    return new Promise<Answer>((resolve, reject) => {
      const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
      request.open("POST", path);
      request.setRequestHeader("authorization", `Bearer ${this.token}`);
      request.upload.onprogress = ({ loaded, total }) => onSent(loaded / total);
      request.onloadend = () => {
        const { status, response } = request;
        if (status === NO_ANSWER) reject(signal.reason ?? noAnswer());
        else if (status < 300) resolve(response);
        else reject(this.#refusal(status, response));
      };
      signal.addEventListener("abort", () => request.abort());
      request.send(body);
    });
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
      // What was asked for is done even if the tab is closed next.
      keepalive: method !== "GET",
    }).catch(() => {
      throw noAnswer();
    });
    if (response.ok) return response;
    throw this.#refusal(response.status, await response.json().catch(() => null));
  }

  #refusal(status: number, answer: { error?: string } | null): Refusal {
    if (status === 401) this.onRefused();
    return new Refusal(status, answer?.error ?? `the server answered ${status}`);
  }
}
