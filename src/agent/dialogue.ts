/** Riley's questions, and the ways in which a caller may answer something other than what was asked. */
import { asksToWait, type Intent, intentMentionsIn, lastFourIn, normal, revises, yesOrNo } from "./intent.js";
import { type Request, requestsIn, wants } from "./requests.js";
import type { Talk } from "./talk.js";
import type { Lines } from "./wording.js";

const CHANGES: Intent[] = ["freeze", "unfreeze", "cancel", "replace", "lost", "activate"];

/** The caller has dropped the request in hand for these. */
export class ChangeOfMind extends Error {
  constructor(readonly requests: Request[]) {
    super("the caller changed their mind");
  }
}

export class CallerLeaving extends Error {}

export class Dialogue {
  /** What the caller has asked for and Riley has yet to begin. */
  readonly agenda: Request[] = [];
  inHand: Request | undefined;
  lastHeard = "";

  constructor(
    private readonly talk: Talk,
    readonly lines: Lines,
  ) {}

  say(text: string): void {
    this.talk.mention(text);
  }

  async ask(question: string): Promise<string> {
    let heard = await this.talk.ask(question);
    if (asksToWait(heard) && intentMentionsIn(normal(heard)).length === 0)
      heard = await this.talk.ask(this.lines.takeYourTime);
    if (/\b(?:goodbye|bye)$/.test(normal(heard)) && requestsIn(heard).length === 0) throw new CallerLeaving();
    this.lastHeard = heard;
    return heard;
  }

  /** Asks for a name or the like. */
  async askDetail(question: string): Promise<string> {
    const heard = await this.ask(question);
    const revised = revises(heard) ? requestsIn(heard, this.inHand).filter(({ intent }) => intent !== "details") : [];
    if (revised.length > 0) throw new ChangeOfMind(revised);
    return heard;
  }

  /**
   * Anything but a clear yes, asked for twice, is a no. Asking for `about` is a yes too. A request for any other
   * change, beyond those in `alongside`, is added to a yes and takes the place of a no.
   */
  async agrees(question: string, about: Intent, alongside: Intent[] = []): Promise<boolean> {
    for (const prompt of [question, `${this.lines.yesOrNo} ${question}`]) {
      const heard = await this.ask(prompt);
      const isAnotherCard = (request: Request) => revises(heard) && lastFourIn(heard) && request.card.last4;
      const others = requestsIn(heard, this.inHand).filter(
        (request) =>
          CHANGES.includes(request.intent) &&
          (![about, ...alongside].includes(request.intent) || request.card.which === "other" || isAnotherCard(request)),
      );
      const answer = yesOrNo(heard) ?? wants({ mentions: intentMentionsIn(normal(heard)) }, about);
      if (others.length > 0 && (!answer || revises(heard))) throw new ChangeOfMind(others);
      this.agenda.push(...others);
      if (answer !== undefined) return answer;
    }
    return false;
  }
}
