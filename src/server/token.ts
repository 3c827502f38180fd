/** The API's bearer token: the operator's own, or one that the server made and keeps only the hash of. */
import { createHash, randomBytes } from "node:crypto";
import type { FastifyRequest } from "fastify";
import { InputError } from "../input/errors.js";
import { RequestError } from "../input/request-error.js";
import { sameSecret } from "../input/signature.js";
import type { Sql } from "../store/sql.js";

const hashOf = (token: string) => createHash("sha256").update(token).digest("hex");

export class ApiToken {
  #hash: string | undefined;

  constructor(private readonly renew = false) {
    const given = process.env.DIALBENCH_API_TOKEN?.trim();
    if (!given) return;
    if (renew) throw new InputError("--new-token: DIALBENCH_API_TOKEN is set, and it is the token");
    if (!/^[!-~]+$/.test(given)) throw new InputError("DIALBENCH_API_TOKEN may hold only ASCII, and no spaces");
    if (given === process.env.DIALBENCH_WEBHOOK_TOKEN?.trim()) {
      throw new InputError("DIALBENCH_API_TOKEN must differ from DIALBENCH_WEBHOOK_TOKEN, which agents are given");
    }
    this.#hash = hashOf(given);
  }

  /** Gives the token if it had to make one. Until this has resolved, only the operator's own opens anything. */
  async establish(sql: Sql): Promise<string | undefined> {
    if (this.#hash) return undefined;
    const token = randomBytes(24).toString("hex");
    const [stored] = await sql.query<{ value: string }>(
      `insert into dialbench.settings values ('api token hash', $1) on conflict (name)
        do update set value = case when $2 then excluded.value else settings.value end returning value`,
      [hashOf(token), this.renew],
    );
    this.#hash = stored?.value;
    return this.#hash === hashOf(token) ? token : undefined;
  }

  readonly guard = async ({ headers }: FastifyRequest): Promise<void> => {
    const [, shown] = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "") ?? [];
    if (shown && sameSecret(hashOf(shown), this.#hash)) return;
    throw new RequestError(401, "send the API token as Authorization: Bearer <token>");
  };
}
