/** A drafted scenario as a file that a person would want to edit. */
import { Document, isMap, isScalar, isSeq, type Node, visit } from "yaml";
import { isObject } from "../input/json.js";
import type { Assertion } from "../scenario/assertion.js";
import { type Drafted, type DraftedAssertion, scenarioOf } from "./drafted.js";

const WIDTH = 120;
const MAX_QUOTE_LENGTH = 400;
/** Anything else is quoted, so that no reader of YAML takes it for a number, a flag or markup. */
const PLAIN = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][\w ',.?!/’-]*$/i;

export function yamlOf(drafted: Drafted, heading: readonly string[]): string {
  const { caller, assertions, ...rest } = scenarioOf(drafted);
  const { facts, about, replies, agrees, steps, ...manner } = caller;
  const filled = Object.entries({ facts, about, steps, replies }).filter(
    ([, value = {}]) => Object.keys(value).length > 0,
  );
  const document = documentOf({
    ...rest,
    caller: { ...manner, ...(!agrees && { agrees }), ...Object.fromEntries(filled) },
    assertions: assertions.map(shortened),
  });
  const annotate = (path: (string | number)[], text: string) => {
    (document.getIn(path, true) as Node).commentBefore = commentOf(text, WIDTH - 6);
  };
  for (const [index, { words }] of drafted.caller.steps.entries())
    if (words) annotate(["caller", "steps", index], words);
  const [asserted, suggested] = [false, true].map((wanted) =>
    drafted.assertions.filter(({ isSuggestion = false }) => isSuggestion === wanted),
  );
  for (const [index, each] of asserted?.entries() ?? []) annotate(["assertions", index], explained(each));

  const suggestions = (suggested ?? []).flatMap((each) => [
    ...commentOf(`${explained(each)} To assert it, take the marks off:`, WIDTH - 4).split("\n"),
    ...textOf(documentOf([shortened(each.assertion)]))
      .trimEnd()
      .split("\n")
      .map((line) => ` ${line}`),
  ]);
  const top = heading.flatMap((paragraph) => commentOf(paragraph, WIDTH - 2).split("\n"));
  return [
    ...top.map((line) => `#${line}`),
    textOf(document).trimEnd(),
    ...suggestions.map((line) => `  #${line}`),
    "",
  ].join("\n");
}

function explained({ why, quote = why }: DraftedAssertion): string {
  return quote.length > MAX_QUOTE_LENGTH ? `${[...quote].slice(0, MAX_QUOTE_LENGTH).join("")}…` : quote;
}

/** One item stands for a list of one, and a tool's name for a match of nothing else. */
function shortened(assertion: Assertion): object {
  const short = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.length === 1 ? short(value[0]) : value.map(short);
    return isObject(value) && Object.keys(value).join() === "tool" ? value.tool : value;
  };
  return Object.fromEntries(
    Object.entries(assertion).map(([field, value]) => [field, field === "equals" ? value : short(value)]),
  );
}

function documentOf(content: unknown): Document {
  const document = new Document(content, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "string" && !PLAIN.test(node.value)) node.type = "QUOTE_DOUBLE";
    },
    Pair(_, { key, value }) {
      const isShort = isScalar(key) && ["with", "where", "when", "equals"].includes(String(key.value));
      if ((isMap(value) || isSeq(value)) && isShort) value.flow = true;
    },
  });
  return document;
}

/** No line is folded, so that each text can be searched for. */
const textOf = (document: Document) => document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });

/** Any line break in a caller's words would end the comment. */
function commentOf(text: string, width: number): string {
  const plain = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return (plain.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "gu")) ?? []).map((line) => ` ${line}`).join("\n");
}

export const plainYamlOf = (content: unknown): string => new Document(content).toString({ lineWidth: 0 });
