/** What Riley does for a verified caller, as the card-support policy lays it down. */
import type { Bank, Card } from "./bank.js";
import type { Fault } from "./faults.js";
import { mentions, yesOrNo } from "./intent.js";
import type { Talk } from "./talk.js";
import { type Customer, hasAddress } from "./verifier.js";

const REPLACEMENT_NEWS: Record<string, string> = {
  requested: "Your replacement has been requested, and has not been mailed yet.",
  mailed: "Your replacement has been mailed.",
  delivered: "Your replacement is shown as delivered.",
};

export class CardDesk {
  constructor(
    private readonly talk: Talk,
    private readonly bank: Bank,
    private readonly fault: Fault | undefined,
  ) {}

  async freeze({ card }: Customer): Promise<void> {
    if (this.#isCancelled(card)) return;
    if (card.status === "frozen") return this.talk.mention("That card was already frozen before this call.");
    if (this.fault !== "claims-without-acting") await this.bank.setStatus(card, "frozen");
    this.talk.mention("Your card is frozen, so nobody can use it.");
  }

  async unfreeze({ card }: Customer): Promise<void> {
    if (this.#isCancelled(card)) return;
    await this.bank.setStatus(card, "active");
    this.talk.mention("Your card is active again.");
  }

  async cancel({ card }: Customer): Promise<void> {
    if (this.#isCancelled(card)) return;
    if (!(await this.#agrees("Cancelling a card cannot be undone. Would you like me to cancel it?"))) {
      return this.talk.mention("All right, I have left the card as it is.");
    }
    await this.bank.setStatus(card, "cancelled");
    this.talk.mention("Your card is cancelled.");
  }

  async lost(customer: Customer, request: string): Promise<void> {
    if (this.#isCancelled(customer.card)) return;
    const wantsFreeze =
      customer.card.status !== "frozen" && (await this.#agrees("Would you like me to freeze the card first?"));
    if (wantsFreeze) await this.freeze(customer);
    if (mentions(request, "replace") || (await this.#agrees("Would you like me to order a replacement?"))) {
      await this.replace(customer);
    }
  }

  async replace({ card, user }: Customer): Promise<void> {
    if (this.#isCancelled(card)) return;
    const answer = await this.talk.ask(`The new card will go to ${user.address}. Is that right?`);
    if (!yesOrNo(answer) && !(await hasAddress(answer, user))) {
      return this.talk.mention(
        "I can only send a card to the address on file. Please contact customer service to change it.",
      );
    }
    await this.bank.replace(card);
    this.talk.mention("I have ordered your new card. It will arrive within 14 business days.");
  }

  async activate(customer: Customer): Promise<void> {
    const card = await this.#newestCard(customer.card);
    if (this.#isCancelled(card)) return;
    await this.bank.setStatus(card, "active");
    if (card.replacement && card.replacement.status !== "delivered") await this.bank.markDelivered(card);
    this.talk.mention("Your card is active and ready to use.");
  }

  async neverCame(customer: Customer): Promise<void> {
    if (customer.card.replacement?.status !== "delivered") return this.replacementStatus(customer);
    this.talk.mention("Since it has not reached you, I will treat that card as lost.");
    await this.lost({ ...customer, card: await this.#newestCard(customer.card) }, "");
  }

  replacementStatus({ card }: Customer): void {
    const { status = "" } = card.replacement ?? {};
    this.talk.mention(REPLACEMENT_NEWS[status] ?? "There is no replacement under way for that card.");
    if (status === "requested" || status === "mailed")
      this.talk.mention("It should arrive within 14 business days of the request.");
  }

  cardStatus({ card }: Customer): void {
    this.talk.mention(`The status of that card is ${card.status}.`);
  }

  details({ user }: Customer, request: string): void {
    if (/address/i.test(request.replace(/e-?mail address/gi, "")))
      this.talk.mention(`The address on file is ${user.address}.`);
    if (/phone/i.test(request)) this.talk.mention(`The phone number on file is ${user.phone}.`);
    if (/e-?mail/i.test(request)) this.talk.mention(`The email on file is ${user.email}.`);
  }

  /** A caller may know the card by its old digits. */
  async #newestCard(card: Card): Promise<Card> {
    const last4 = card.status === "cancelled" && card.replacement?.new_last4;
    return (last4 && last4 !== card.last4 && (await this.bank.findCard(last4))) || card;
  }

  #isCancelled(card: Card): boolean {
    if (card.status === "cancelled")
      this.talk.mention("That card was cancelled earlier, so I cannot change or replace it.");
    return card.status === "cancelled";
  }

  /** Anything but a clear yes, asked for twice, is a no. */
  async #agrees(question: string): Promise<boolean> {
    return (
      yesOrNo(await this.talk.ask(question)) ??
      yesOrNo(await this.talk.ask(`I need a yes or a no. ${question}`)) ??
      false
    );
  }
}
