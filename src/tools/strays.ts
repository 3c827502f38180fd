const MAX_DESCRIPTION_CHARS = 300;

export type StrayReason = "no-call" | "several-calls";

export interface Stray {
  reason: StrayReason;
  /** What came, and why it fitted no one call. Parts of it are the sender's text. */
  description: string;
}

/** Tool events that fitted no call in progress, or several. */
export class Strays {
  count = 0;
  onStray: ((stray: Stray) => void) | undefined;

  add(reason: StrayReason, description: string): void {
    const stray = { reason, description: description.replace(/\p{Cc}+/gu, " ").slice(0, MAX_DESCRIPTION_CHARS) };
    this.count++;
    this.onStray?.(stray);
  }
}
