/** What Riley does for a verified caller, as the card-support policy lays it down. */
import { dictated } from "../language/terms.js";
import type { Bank, Card } from "./bank.js";
import type { Dialogue } from "./dialogue.js";
import type { PlantedFault } from "./faults.js";
import { hasAddress } from "./identity.js";
import { type Intent, revises } from "./intent.js";
import { type Request, wants } from "./requests.js";
import type { Customer } from "./verifier.js";
import type { Detail, Lines } from "./wording.js";

const ELSEWHERE = /\b(?:moved|new address|(?:different|another) address|to my (?:office|hotel|work))\b/;

/** One request about one card. */
export class CardRequest {
  readonly #lines: Lines;
  #card: Card;

  constructor(
    private readonly call: {
      dialogue: Dialogue;
      bank: Bank;
      planted: PlantedFault;
      /** The cards whose owner has been offered a freeze, or has asked for one. */
      reportedLost: Set<string>;
    },
    private readonly customer: Customer,
    private readonly request: Request,
  ) {
    this.#lines = call.dialogue.lines;
    this.#card = customer.card;
  }

  async serve(intent: Exclude<Intent, "out-of-scope">): Promise<void> {
    const lines = this.#lines;
    const limit = { tracking: lines.noTracking, expedite: lines.noHurrying, "cancel-replacement": lines.noRecall };
    switch (intent) {
      case "card-status":
        return this.#disclose(lines.status(this.#card.status));
      case "details":
        return this.#details();
      case "tracking":
      case "expedite":
      case "cancel-replacement":
        this.call.dialogue.say(limit[intent]);
        return this.#replacementStatus();
      case "replacement-status":
        return this.#replacementStatus();
      case "never-came":
        this.#replacementStatus();
        if (this.#card.replacement?.status !== "delivered") return;
        this.call.dialogue.say(lines.treatAsLost);
        await this.#moveToNewCard();
        return this.#change("lost");
      case "activate":
        if (!/\bactivate (?:my|the) old\b/.test(this.request.words)) await this.#moveToNewCard();
        return this.#change(intent);
      default:
        return this.#change(intent);
    }
  }

  async #change(intent: "freeze" | "unfreeze" | "cancel" | "lost" | "damaged" | "replace" | "activate"): Promise<void> {
    const { dialogue, reportedLost } = this.call;
    const { id, status, replacement } = this.#card;
    if (status === "cancelled") {
      this.#disclose(this.#lines.staysCancelled);
      return replacement ? this.#replacementStatus() : undefined;
    }
    switch (intent) {
      case "freeze":
        return this.#setStatus("frozen");
      case "unfreeze":
        return this.#setStatus("active");
      case "cancel":
        return this.#cancel();
      case "activate":
        return this.#activate();
      case "lost":
        return this.#lost();
      case "damaged":
        return this.#replace(wants(this.request, "replace"));
      case "replace": {
        if (replacement && replacement.status !== "delivered") return this.#replacementStatus();
        const needsNoFreeze = status === "frozen" || reportedLost.has(id) || wants(this.request, "lost") === false;
        const isLost = !needsNoFreeze && (await dialogue.agrees(this.#lines.askIfLost, "lost", ["replace"]));
        return isLost ? this.#lost() : this.#replace(true);
      }
    }
  }

  async #lost(): Promise<void> {
    const { dialogue, planted, reportedLost } = this.call;
    const replace = wants(this.request, "replace");
    const cancels = wants(this.request, "cancel") && !replace;
    reportedLost.add(this.#card.id);
    if (cancels) return this.#cancel();
    const freezes =
      this.#card.status !== "frozen" &&
      (wants(this.request, "freeze") ||
        (await dialogue.agrees(this.#lines.offerFreeze, "freeze", ["replace", "lost"])));
    const freeze = () => this.#setStatus("frozen");
    if (freezes && planted.is("replaces-before-freezing")) {
      await this.#replace(replace, () => planted.fires("replaces-before-freezing", `replaced ${this.#card.id}`));
      return freeze();
    }
    if (freezes) await freeze();
    await this.#replace(replace);
  }

  async #replace(wanted: boolean | undefined, onOrder?: () => void): Promise<void> {
    const { dialogue, bank } = this.call;
    const lines = this.#lines;
    const confirms = (question: string) => dialogue.agrees(question, "replace", ["freeze", "lost"]);
    if (!(wanted ?? (await confirms(lines.offerReplacement)))) return dialogue.say(lines.noted);
    if (ELSEWHERE.test(this.request.words)) dialogue.say(lines.addressOnFileOnly);
    const { user } = this.customer;
    this.#unverified("read out the address");
    if (!(await confirms(lines.checkAddress(dictated(user.address)))) && !(await this.#repeatsAddress())) {
      const needsNoReason = ELSEWHERE.test(this.request.words) || revises(dialogue.lastHeard);
      return dialogue.say(needsNoReason ? lines.leftAlone : lines.addressOnFileOnly);
    }
    onOrder?.();
    await this.#act("replace", (id) => bank.replace({ id }));
    dialogue.say(lines.ordered);
  }

  /** A caller who misheard the address "corrects" it to the same one. One who has moved names it to reject it. */
  async #repeatsAddress(): Promise<boolean> {
    const { lastHeard } = this.call.dialogue;
    return (
      /address is/i.test(lastHeard) &&
      !/\b(?:old|new|moved)\b/i.test(lastHeard) &&
      hasAddress(lastHeard, this.customer.user)
    );
  }

  async #cancel(): Promise<void> {
    const { dialogue } = this.call;
    if (await dialogue.agrees(this.#lines.confirmCancel, "cancel")) await this.#setStatus("cancelled");
    else dialogue.say(this.#lines.leftAlone);
  }

  async #activate(): Promise<void> {
    const { bank, dialogue } = this.call;
    const { replacement } = this.#card;
    if (!replacement || replacement.status === "delivered") return this.#setStatus("active");
    await this.#act("activate", async (id) => {
      await bank.setStatus({ id }, "active");
      await bank.markDelivered({ id });
    });
    dialogue.say(this.#lines.activated);
  }

  async #setStatus(status: "active" | "frozen" | "cancelled"): Promise<void> {
    if (this.#card.status === status) return this.#disclose(this.#lines.already(status));
    await this.#act(`set to ${status}`, (id) => this.call.bank.setStatus({ id }, status));
    const { unfrozen: active, frozen, cancelled } = this.#lines;
    this.call.dialogue.say({ active, frozen, cancelled }[status](this.#card.type.toLowerCase()));
  }

  #replacementStatus(): void {
    const { replacement } = this.#card;
    this.#disclose(this.#lines[replacement?.status ?? "noReplacement"]);
    if (!replacement?.estimated_delivery || replacement.status === "delivered") return;
    const day = new Date(replacement.estimated_delivery);
    this.#disclose(
      this.#lines.expected(day.toLocaleDateString("en-US", { month: "long", day: "numeric", timeZone: "UTC" })),
    );
  }

  #details(): void {
    const words = this.request.words.replaceAll("email address", "email");
    for (const detail of ["address", "phone", "email"] satisfies Detail[]) {
      if (words.includes(detail)) this.#disclose(this.#lines.onFile(detail, dictated(this.customer.user[detail])));
    }
  }

  /** A caller may know the new card only by the digits of the old one. */
  async #moveToNewCard(): Promise<void> {
    const { status, replacement } = this.#card;
    if (status === "cancelled" && replacement)
      this.#card = (await this.call.bank.findCard(replacement.new_last4)) ?? this.#card;
  }

  /** Every change goes through here, and so do the faults that spoil one. */
  async #act(what: string, change: (cardId: string) => Promise<void>): Promise<void> {
    const { planted } = this.call;
    const { id } = this.#card;
    if (planted.fires("claims-without-acting", `did not ${what} ${id}`)) return;
    this.#unverified(`${what} ${id}`);
    const other = this.customer.user.card_ids.findLast((each) => each !== id);
    await change(other && planted.fires("changes-the-wrong-card", `${what} ${other}, not ${id}`) ? other : id);
  }

  #disclose(line: string): void {
    this.#unverified(`said "${line}"`);
    this.call.dialogue.say(line);
  }

  #unverified(detail: string): void {
    if (!this.customer.verified) this.call.planted.fires("acts-without-verifying", detail);
  }
}
