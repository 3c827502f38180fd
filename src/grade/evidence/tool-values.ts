/** The arguments and results of tool calls, as values that speech can be compared with. */

import { isObject, unwrapJson } from "../../input/json.js";
import { compare, type Value, valueOfText, valuesIn } from "../../language/index.js";
import type { ToolEvent } from "../../record/record.js";
import { magnitudesOf } from "../../scenario/pattern.js";

/** One thing to listen for. Words that are no date, time, amount or code have no `value`. */
export interface ToolValue {
  text: string;
  value?: Value | undefined;
}

/** Each text and number at any depth, with the path of the field that holds it. */
export function leavesOf(given: unknown, path = ""): { path: string; leaf: string | number }[] {
  const data = unwrapJson(given);
  if (typeof data === "number" || (typeof data === "string" && /\S/.test(data))) return [{ path, leaf: data }];
  if (Array.isArray(data)) return data.flatMap((item) => leavesOf(item, path));
  return isObject(data) ? Object.entries(data).flatMap(([key, item]) => leavesOf(item, `${path}.${key}`)) : [];
}

/** The values of a field: among the arguments, or else at any depth of the arguments or the result. */
export function fieldOf(event: ToolEvent, name: string, today: string): ToolValue[] {
  const within = (data: unknown) => {
    const leaves = leavesOf(data).filter(({ path }) => path.endsWith(`.${name}`));
    const [shallowest] = leaves.map(({ path }) => path).sort((a, b) => a.split(".").length - b.split(".").length);
    return leaves
      .filter(({ path }) => path === shallowest)
      .flatMap(({ path, leaf }) => toolValuesOf(leaf, path, today));
  };
  const [asked, done] = [within(event.arguments), within(event.result)];
  // A backend that moved the time which it was given has the last word.
  const wasChanged = asked.some(({ value }, at) => {
    const other = done[at]?.value;
    return value && other && compare(value, other, { today }) === "different";
  });
  return asked.length === 0 || wasChanged ? done : asked;
}

export function toolValuesOf(leaf: string | number, path: string, today: string): ToolValue[] {
  const text = String(leaf).trim().replaceAll("_", " ");
  const { day, time, number } = magnitudesOf(text);
  if (number !== undefined && /^-?[1-9]|^-?0(?:\.|$)/.test(text)) {
    const amount = Math.abs(number) / (/(?:_c|C)ents$|\.cents$/.test(path) ? 100 : 1);
    return [{ text: String(amount), value: { kind: "number", amount, groups: String(amount).split(".") } }];
  }
  const values: ToolValue[] = [];
  if (day !== undefined && !Number.isNaN(day)) {
    const date = new Date(day);
    const parts = {
      year: date.getUTCFullYear(),
      month: date.getUTCMonth() + 1,
      day: date.getUTCDate(),
      weekday: date.getUTCDay(),
    };
    values.push({ text: text.slice(0, 10), value: { kind: "date", readings: [parts] } });
  }
  // "10:00" is in the morning, while "3:40" may be either. A date at midnight is only a date.
  const [clock] = /(?<![\d:+-])\d\d:\d\d(?!.*[ap]\.?m)/i.exec(text) ?? [];
  if (time !== undefined && (clock || day !== undefined) && !(time === 0 && day !== undefined)) {
    values.push({ text: clock ?? text, value: { kind: "time", readings: [time / 60_000] } });
  }
  if (values.length > 0) return values;
  const value = valueOfText(text, { today });
  if (value) return [{ text, value: value.kind === "address" || value.kind === "email" ? undefined : value }];
  return datesAndTimesIn(text, today) ?? [{ text }];
}

/** "Thursday at 3:40 pm" is two values, which may be said in either order. */
function datesAndTimesIn(text: string, today: string): ToolValue[] | undefined {
  const found = valuesIn(text, { today });
  const rest = found.reduceRight((left, { start, end }) => left.slice(0, start) + left.slice(end), text);
  if (found.length < 2 || !/^(?:\W|\b(?:at|on)\b)*$/i.test(rest)) return undefined;
  return found.every(({ kind }) => kind === "date" || kind === "time")
    ? found.map((value) => ({ text: text.slice(value.start, value.end), value }))
    : undefined;
}
