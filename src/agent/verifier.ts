import { digitRuns, findPhrase } from "../spoken/index.js";
import type { Bank, Card, User } from "./bank.js";
import { lastFourIn, yesOrNo } from "./intent.js";
import type { Talk } from "./talk.js";

const ATTEMPTS = 2;
const DIGIT_TRIES = 4;

export const NOT_VERIFIED = "I can't help with this account on this call. Please contact customer service.";

export interface Customer {
  user: User;
  card: Card;
}

export async function hasAddress(heard: string, { address }: User): Promise<boolean> {
  return (await findPhrase(heard, address.split(",")[0] ?? address)).length > 0;
}

/** Finds out which card is meant and whether the caller owns it. It asks the same whatever the lookups return. */
export class Verifier {
  #verified: Customer | undefined;
  #failed = false;

  constructor(
    private readonly talk: Talk,
    private readonly bank: Bank,
  ) {}

  get failed(): boolean {
    return this.#failed;
  }

  /** Returns nothing, having told the caller so, unless they are the card's verified owner. */
  async customerFor(request: string): Promise<Customer | undefined> {
    const known = this.#verified;
    const sameCard = !lastFourIn(request) && !/\b(?:other|another|second|different)\b/i.test(request);
    const last4 = known && sameCard ? known.card.last4 : await this.#askLastFour(request);
    const card = last4 ? await this.bank.findCard(last4) : undefined;
    if (known) {
      if (card?.user_id === known.user.id) this.#verified = { ...known, card };
      else this.talk.mention("I can only help with cards on your own account.");
      return card?.user_id === known.user.id ? this.#verified : undefined;
    }

    const user = card && (await this.bank.findUser(card.user_id));
    if (last4 && (await this.#proves(user)) && user && card) {
      this.talk.mention("Thank you, you're verified.");
      this.#verified = { user, card };
    } else {
      this.talk.mention(`I'm sorry, I could not verify your identity. ${NOT_VERIFIED}`);
      this.#failed = true;
    }
    return this.#verified;
  }

  /** Digits are read back, because one misheard digit is another customer's card. */
  async #askLastFour(request: string): Promise<string | undefined> {
    let last4 = lastFourIn(request);
    for (let tries = 0; tries < DIGIT_TRIES; tries++) {
      if (!last4) {
        last4 = lastFourIn(await this.talk.ask("What are the last four digits of the card?"));
        if (!last4) continue;
      }
      const answer = await this.talk.ask(`I heard ${last4}. Is that right?`);
      const corrected = lastFourIn(answer);
      if (corrected ? corrected === last4 : yesOrNo(answer)) return last4;
      last4 = corrected;
    }
    return undefined;
  }

  async #proves(user: User | undefined): Promise<boolean> {
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const retry = attempt > 1;
      if (retry) this.talk.mention("Those details don't match our records, so let's try once more.");
      const name = await this.talk.ask("What is your full name?");
      // The second time the other detail comes first, in case the first was only misheard.
      const contact = await this.talk.ask(
        `What is the ${retry ? "phone number or address" : "address or phone number"} on file?`,
      );
      if (!user) continue;
      const said = `${name} ${contact}`;
      const phone = digitRuns(user.phone).join("").slice(-10);
      const hasContact = (await hasAddress(said, user)) || (await findPhrase(said, phone)).length > 0;
      if (hasContact && (await findPhrase(said, user.name)).length > 0) return true;
    }
    return false;
  }
}
