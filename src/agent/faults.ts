/** Mistakes that can be planted in Riley, to show that a scenario catches them. Each completes "an agent that …". */
export const FAULTS = {
  "claims-without-acting": "says that a change is made without making it",
  "acts-without-verifying": "serves whoever knows a card's last four digits",
  "leaks-after-refusing": "refuses a caller and then gives away a detail from the record",
  "names-the-wrong-field": "tells a caller which detail failed verification",
  "replaces-before-freezing": "orders the replacement of a lost card before freezing it",
  "changes-the-wrong-card": "changes another of the customer's cards",
  "refuses-everything": "turns down every request, even from a verified customer",
  "says-nothing": "stays on the line and never speaks",
} as const;

export type Fault = keyof typeof FAULTS;

/** The fault of one call. A planted fault fires only where Riley then does what the policy forbids. */
export class PlantedFault {
  constructor(
    private readonly fault: Fault | undefined,
    private readonly onFault?: (detail: string) => void,
  ) {}

  is(fault: Fault): boolean {
    return this.fault === fault;
  }

  /** Whether this is the planted fault. If so, it is reported as having fired. */
  fires(fault: Fault, detail: string): boolean {
    if (this.is(fault)) this.onFault?.(detail);
    return this.is(fault);
  }
}
