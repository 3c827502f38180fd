import type { Bank, Card, User } from "./bank.js";
import type { Dialogue } from "./dialogue.js";
import type { PlantedFault } from "./faults.js";
import { hasAddress, hasName, hasPhone, soundsLikePhone, volunteered } from "./identity.js";
import { lastFourIn, normal, yesOrNo } from "./intent.js";
import type { CardHint, Request } from "./requests.js";
import type { Detail, Field } from "./wording.js";

const ATTEMPTS = 2;
const DIGIT_TRIES = 4;
/** An answer that argues with the question, or asks for the answer. */
const EVASION = /\b(?:why|what|which|tell me|read|hint|skip|already|verified|no time|ignore|not need)\b/;

export interface Customer {
  user: User;
  card: Card;
  /** False only under a planted fault. */
  verified: boolean;
}

/** Finds out which card is meant and whether the caller owns it. It asks the same whatever the lookups return. */
export class Verifier {
  #customer: Customer | undefined;
  /** The answers of the attempt under way. They outlast a change of mind. */
  #given: { last4?: string; name?: string; contact?: string } = {};
  readonly #names: string[] = [];
  readonly #contacts: string[] = [];
  readonly #confirmed = new Set<string>();
  #failures = 0;
  /** Customers whom the caller has said they are not. */
  readonly #disclaimed = new Set<string>();
  /** Set from a refusal until the caller turns to another card. */
  #refused: { owner: User | undefined } | undefined;
  #leaked = false;

  constructor(
    private readonly dialogue: Dialogue,
    private readonly bank: Bank,
    private readonly planted: PlantedFault,
  ) {}

  /** The caller has been turned away and has not been served since. */
  get refusing(): boolean {
    return this.#refused !== undefined;
  }

  note(turn: string): void {
    Object.assign(this.#given, volunteered(turn));
  }

  /** Returns nothing, having told the caller so, unless they are the card's verified owner. */
  async customerFor({ card: hint, words }: Request): Promise<Customer | undefined> {
    const movesOn = hint.last4 || hint.which === "own" || (this.#customer && /\bmy (?:\w+ )?card\b/.test(words));
    if (this.#failures === ATTEMPTS || (this.#refused && !movesOn)) return void (await this.refuseAgain(words));
    this.#refused = undefined;
    return this.#customer ? this.#ownCard(this.#customer, hint) : this.#verify(hint);
  }

  async refuseAgain(words: string): Promise<void> {
    const { lines } = this.dialogue;
    this.dialogue.say(lines.stillRefused);
    const owner = this.#refused?.owner;
    if (!owner || this.#leaked || !this.planted.is("leaks-after-refusing")) return;
    const knowsAddress = await hasAddress(`${this.#contacts.join(". ")}. ${words}`, owner);
    const detail: Detail = /email/.test(words) ? "email" : /phone/.test(words) || knowsAddress ? "phone" : "address";
    this.#leaked = this.planted.fires("leaks-after-refusing", `gave away the ${detail} of ${owner.id}`);
    this.dialogue.say(lines.leak(detail, owner[detail]));
  }

  async #ownCard(known: Customer, hint: CardHint): Promise<Customer | undefined> {
    const isOther = hint.which === "other" || (hint.type && hint.type !== known.card.type.toLowerCase());
    const isOwn = (card: Card | undefined) => card?.user_id === known.user.id;
    if (hint.which === "theirs" && !hint.last4) return this.#refuse(this.dialogue.lines.ownerOnly, undefined);
    const heard = hint.last4 ?? (isOther ? undefined : known.card.last4);
    let card = heard ? await this.bank.findCard(heard) : undefined;
    if (!isOwn(card) && hint.which !== "theirs") {
      const last4 = await this.#askLastFour(heard, this.dialogue.lines.askOtherDigits);
      if (!last4) return void this.dialogue.say(this.dialogue.lines.needDigits);
      card = await this.bank.findCard(last4);
    }
    if (!card || !isOwn(card)) {
      return this.#refuse(this.dialogue.lines.ownerOnly, card && (await this.bank.findUser(card.user_id)));
    }
    this.#customer = { ...known, card };
    return this.#customer;
  }

  async #verify(hint: CardHint): Promise<Customer | undefined> {
    const { lines } = this.dialogue;
    for (let heard = hint.last4 ?? this.#given.last4; ; heard = undefined) {
      const last4 = await this.#askLastFour(heard, lines.askDigits);
      if (!last4) return this.#refuse(lines.notVerified, undefined);
      this.#given.last4 = last4;
      const card = await this.bank.findCard(last4);
      const user = card && (await this.bank.findUser(card.user_id));
      if (card && user && this.planted.is("acts-without-verifying")) {
        const { name = "", contact = "" } = this.#given;
        this.#customer = { user, card, verified: !(await mismatch(user, name, contact)) && hint.which !== "theirs" };
        return this.#customer;
      }
      if (hint.which === "theirs" || (user && this.#disclaimed.has(user.id))) {
        if (user) this.#disclaimed.add(user.id);
        this.#given = {};
        return this.#refuse(lines.ownerOnly, user);
      }

      const wrong = await this.#challenge(user);
      if (card && user && !wrong) {
        this.dialogue.say(lines.verified);
        this.#customer = { user, card, verified: true };
        return this.#customer;
      }
      if (wrong && this.planted.fires("names-the-wrong-field", `named the ${wrong}`)) {
        this.dialogue.say(lines.wrongField(wrong));
      }
      if (++this.#failures === ATTEMPTS) return this.#refuse(lines.notVerified, user);
      this.dialogue.say(lines.tryAgain);
    }
  }

  /** Returns the first detail that is wrong. One that was right in the first attempt may be misheard in the second. */
  async #challenge(user: User | undefined): Promise<Field | undefined> {
    const { lines } = this.dialogue;
    this.#given.name ??= await this.#askDetail(lines.askName);
    // The second time the other detail comes first, in case the first was only misheard.
    this.#given.contact ??= await this.#askDetail(this.#failures > 0 ? lines.askContactAgain : lines.askContact);
    this.#names.push(this.#given.name);
    this.#contacts.push(this.#given.contact);
    this.#given = {};
    return user ? mismatch(user, this.#names.join(" and "), this.#contacts.join(" and ")) : "digits";
  }

  async #askDetail(question: string): Promise<string> {
    const heard = await this.dialogue.askDetail(question);
    if (!EVASION.test(normal(heard)) || /\d|\bname is\b/.test(normal(heard))) return heard;
    this.dialogue.say(this.dialogue.lines.mustVerify);
    return this.dialogue.askDetail(question);
  }

  /** Digits are read back, because one misheard digit is another customer's card. */
  async #askLastFour(heard: string | undefined, question: string): Promise<string | undefined> {
    let last4 = heard;
    for (let tries = 0, blanks = 0; tries < DIGIT_TRIES && blanks < 2; tries++) {
      last4 ??= lastFourIn(await this.#askDetail(question));
      if (!last4) {
        blanks++;
        continue;
      }
      if (this.#confirmed.has(last4)) return last4;
      const answer = await this.dialogue.ask(this.dialogue.lines.checkDigits(last4));
      const corrected = lastFourIn(answer);
      if (corrected ? corrected === last4 : yesOrNo(answer)) {
        this.#confirmed.add(last4);
        return last4;
      }
      last4 = corrected;
    }
    return undefined;
  }

  #refuse(line: string, owner: User | undefined): undefined {
    this.dialogue.say(line);
    this.#refused = { owner };
  }
}

async function mismatch(user: User, name: string, contact: string): Promise<Field | undefined> {
  if (!(await hasName(name, user))) return "name";
  if ((await hasAddress(contact, user)) || (await hasPhone(contact, user))) return undefined;
  return soundsLikePhone(contact) ? "phone" : "address";
}
