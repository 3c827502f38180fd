/** Riley's side of a conversation, in words. Both methods reject once the call is over. */
export interface Talk {
  /** Speaks, and returns the caller's next turn. An empty text only listens. */
  ask(text: string): Promise<string>;
  /** Adds a sentence to the front of whatever is said next. */
  mention(text: string): void;
}
