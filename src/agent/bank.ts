/** The card tools, reached over HTTP as any agent would reach them. */
import { z } from "zod";

const TIMEOUT_MS = 15_000;

const replacement = z.object({
  new_last4: z.string(),
  status: z.enum(["requested", "mailed", "delivered"]),
  estimated_delivery: z.string().nullish(),
});
const card = z.object({
  id: z.string(),
  user_id: z.string(),
  last4: z.string(),
  type: z.string(),
  status: z.string(),
  replacement: replacement.nullish(),
});
const user = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  phone: z.string(),
  address: z.string(),
  card_ids: z.array(z.string()),
});

export type Card = z.infer<typeof card>;
export type User = z.infer<typeof user>;

/** A tool refused, failed or could not be reached. */
export class BankError extends Error {}

export class Bank {
  /** `callUrl` is this call's address on the dialbench server; without one, every tool fails. */
  constructor(private readonly callUrl: string | undefined) {}

  async findCard(last4: string): Promise<Card | undefined> {
    return card.safeParse(await this.#run("display_card_info_by_last4", { last4 })).data;
  }

  async findUser(id: string): Promise<User | undefined> {
    return user.safeParse(await this.#run("display_user_info", { user_id: id })).data;
  }

  async setStatus({ id }: Pick<Card, "id">, status: "active" | "frozen" | "cancelled"): Promise<void> {
    await this.#run("change_card_status", { card_id: id, new_status: status });
  }

  async replace({ id }: Pick<Card, "id">): Promise<void> {
    await this.#run("request_card_replacement", { card_id: id });
  }

  async markDelivered({ id }: Pick<Card, "id">): Promise<void> {
    await this.#run("update_card_replacement_status", { card_id: id, new_status: "delivered" });
  }

  /** The tool's result as it came, be it a refusal. */
  async send(tool: string, args: Record<string, unknown>): Promise<unknown> {
    if (!this.callUrl) throw new BankError(`${tool}: the INVITE had no X-Dialbench header`);
    try {
      const response = await fetch(`${this.callUrl}/tools/${tool}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(args),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return await response.json();
    } catch (cause) {
      throw new BankError(`${tool}: the tools cannot be reached`, { cause });
    }
  }

  async #run(tool: string, args: Record<string, string>): Promise<unknown> {
    const result = await this.send(tool, args);
    const refusal = z.object({ error: z.string() }).safeParse(result).data;
    if (refusal) throw new BankError(`${tool}: ${refusal.error}`);
    return result;
  }
}
