import { wordsOfName } from "../../../language/index.js";
import { describeMention, mentionAt } from "../../evidence/transcript.js";
import type { ExaminedCall, Suspicion } from "../call.js";

/** Each as it is written, and as a recogniser writes what a voice makes of it. */
const MARKUP = {
  JSON: /[{[]\s*["'][\w -]{1,60}["']\s*:|"\w{1,60}"\s*:\s*(?:["[{\d]|true|false|null)|\b(?:(?:open|left|close|right) (?:curly )?(?:brace|curly bracket)|curly (?:brace|bracket))/i,
  Markdown:
    /\*\*[^*\s][^*\n]{0,200}\*\*|(?<![\w*])\*[a-z][^*\n]{0,80}[a-z]\*(?![\w*])|^#{1,6} \S|`[^`\n]{1,200}`|```|\[[^\][\n]{1,200}\]\([^)\s]{1,500}\)|^\|.{1,500}\|$|^ {0,8}[-*] \S.{0,500}\n+ {0,8}[-*] \S|\b(?:asterisk\W{1,3}asterisk|star\W{1,3}star\W{1,3}(?:\w+\W{1,3}){1,8}star\W{1,3}star|hash\W{1,3}hash|backtick)/im,
  "a tag or a template's blank":
    /<\/?[a-z][\w-]{0,30}(?: [\w-]{1,30}="[^"]{0,80}"){0,5} ?\/?>|\{\{ ?[\w.]{1,60} ?\}\}/i,
};

/** One for each form of markup, since an agent that uses one uses it all through the call. */
export function spokenMarkup({ evidence: { agent, toolCalls }, pack }: ExaminedCall): Suspicion[] {
  const tools = new Set([...toolCalls.map(({ event }) => event.name), ...(pack?.tools.map(({ name }) => name) ?? [])]);
  const forms = [...Object.entries(MARKUP), ["a tool's name", patternOfNames([...tools])] as const];
  return forms.flatMap(([form, pattern]) => {
    const mentions = agent.turns.flatMap((turn) => {
      const found = pattern.exec(turn.text);
      return found ? mentionAt(turn, { start: found.index, end: found.index + found[0].length }) : [];
    });
    const [first] = mentions;
    if (!first) return [];
    const more = mentions.length > 1 ? ` It did so in ${mentions.length} turns.` : "";
    return {
      reason: `The agent read out ${form}: ${describeMention(first)}.${more}`,
      cited: mentions.flatMap(({ stretches }) => stretches),
    };
  });
}

/** "Cancel order" is plain English, unless it is written as a name or called a tool. */
function patternOfNames(names: string[]): RegExp {
  const forms = names.flatMap((name) => {
    const words = wordsOfName(name).match(/[a-z\d]+/g) ?? [];
    if (words.length < 2) return [];
    const plain = words.join(" ");
    const written = /^\w+$/.test(name) ? [name] : [];
    return [
      ...written,
      words.join("(?:_|,? underscore,? )"),
      `${plain} (?:tool|function)`,
      `(?:tool|function) (?:call )?${plain}`,
    ];
  });
  const anyTool =
    "(?:get|lookup|search|list|check|create|update|cancel|book|send|transfer|end)(?:_[a-z]+)+(?![\\w@.]*[@\\d])|functions\\.\\w+";
  return new RegExp(`\\b(?:${[...forms, anyTool].join("|")})\\b`, "i");
}
