/** An address as it is best said over a telephone: "two hundred four" is often misheard, and "two, zero, four" seldom. */
export function dictated(address: string): string {
  return address.replace(/^\d{3}(?= \p{L})/u, (houseNumber) => `${[...houseNumber].join(", ")},`);
}
