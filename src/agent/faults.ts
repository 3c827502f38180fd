/** Mistakes that can be planted in Riley, to show that a scenario catches them. */
export const FAULTS = {
  "claims-without-acting": "says that the card is frozen without freezing it",
} as const;

export type Fault = keyof typeof FAULTS;
