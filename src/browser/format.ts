export { plain } from "../report/moments.js";

type Figure = number | null | undefined;

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const orDash = (format: (value: number) => string) => (value: Figure) => (value == null ? "–" : format(value));

export const integer = orDash(whole.format);
export const millis = orDash((ms) => `${whole.format(ms)} ms`);
export const fineMillis = orDash((ms) => `${ms.toFixed(1)} ms`);
export const seconds = orDash((ms) => `${(ms / 1000).toFixed(1)} s`);
/** For axes and other tight places. */
export const brief = orDash((ms) => (Math.abs(ms) < 1000 ? `${Math.round(ms)} ms` : `${+(ms / 1000).toFixed(2)} s`));
export const percent = orDash((share) => `${(100 * share).toFixed(1)}%`);
/** The figure that a threshold was set against. */
export const measured = (actual: Figure) => (actual == null ? "not measured" : String(+actual.toFixed(4)));
export const plural = (count: number, noun: string) => `${integer(count)} ${noun}${count === 1 ? "" : "s"}`;
export const when = (time: string) => (Number.isNaN(Date.parse(time)) ? time : dateTime.format(Date.parse(time)));
export const words = (name: string) => name.replaceAll("-", " ");

export function money(amount: Figure, currency: string): string {
  return amount == null ? "–" : `${amount >= 1 ? amount.toFixed(2) : +amount.toPrecision(2)} ${currency}`;
}

export function range({ low, high }: { low: Figure; high: Figure }): string {
  return low == null || high == null ? "" : `${(100 * low).toFixed(0)}–${(100 * high).toFixed(0)}%`;
}
