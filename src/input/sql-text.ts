/** Just enough of PostgreSQL's lexical rules to find where statements end and where parameters stand. */

export interface Statement {
  /** Without leading comments or the closing semicolon. */
  text: string;
  /** Where it starts in its script, from 1. */
  line: number;
  /** Its first token, in lower case. */
  command: string;
}

interface Token {
  text: string;
  start: number;
}

const WORD = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const TOKEN = new RegExp(
  [
    String.raw`--[^\r\n]*`,
    String.raw`/\*`,
    String.raw`[eE]'(?:[^'\\]+|\\.|'')*'?`,
    "'[^']*'?",
    '"[^"]*"?',
    String.raw`(?<tag>\$(?:${WORD})?\$).*?(?:\k<tag>|$)`,
    String.raw`\$\d+`,
    "::",
    // A colon that follows a word or a number is an array slice, as in `list[first:last]`.
    String.raw`(?<![\p{L}\p{N}_]):${WORD}`,
    String.raw`[\p{L}_][\p{L}\p{N}_$]*`,
    String.raw`\S`,
  ].join("|"),
  "gsu",
);

/** Every token but comments. */
function* tokens(sql: string): Generator<Token> {
  const pattern = new RegExp(TOKEN);
  for (let match = pattern.exec(sql); match; match = pattern.exec(sql)) {
    const [text] = match;
    if (text === "/*") {
      const end = endOfComment(sql, match.index);
      // An open comment is kept, so that PostgreSQL reports it.
      if (end === undefined) return yield { text: sql.slice(match.index), start: match.index };
      pattern.lastIndex = end;
    } else if (!text.startsWith("--")) yield { text, start: match.index };
  }
}

function endOfComment(sql: string, start: number): number | undefined {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return undefined;
}

export const countLineBreaks = (text: string): number => text.split("\n").length - 1;

/** Semicolons inside parentheses or a `BEGIN ATOMIC` body end nothing. */
export function splitStatements(sql: string): Statement[] {
  const spans: { first: Token; end: number }[] = [];
  let open: (typeof spans)[number] | undefined;
  let depth = 0;
  let previous = "";
  for (const token of tokens(sql)) {
    const word = token.text.toLowerCase();
    if (word === "(" || word === "case" || (word === "atomic" && previous === "begin")) depth++;
    else if (word === ")" || word === "end") depth = Math.max(0, depth - 1);
    previous = word;
    const end = token.start + token.text.length;
    if (word === ";" && depth === 0) open = undefined;
    else if (open) open.end = end;
    else {
      open = { first: token, end };
      spans.push(open);
    }
  }

  let line = 1;
  return spans.map(({ first, end }, index) => {
    line += countLineBreaks(sql.slice(spans[index - 1]?.first.start ?? 0, first.start));
    return { text: sql.slice(first.start, end), line, command: first.text.toLowerCase() };
  });
}

const QUERY_COMMANDS = new Set(["select", "insert", "update", "delete", "merge", "with", "values", "table", "("]);

/** Whether a statement works on rows, and so leaves the tables, the session and the transaction alone. */
export const isQuery = (statement: Statement): boolean => QUERY_COMMANDS.has(statement.command);

/** Without its quotes or, if it has none, in lower case, as PostgreSQL reads it. */
const asName = ({ text }: Token): string => (text.startsWith('"') ? text.slice(1, -1) : text.toLowerCase());

/** Every word of a script, among which are the tables that it names. */
export const namesIn = (sql: string): string[] => [...tokens(sql)].map(asName);

/** The tables that a script inserts into, updates, merges into or deletes from. What a function does is not seen. */
export function tablesWritten(sql: string): string[] {
  const names = namesIn(sql).filter((name) => name !== "only");
  return names.filter((_, at) =>
    /^(?:(?:insert|merge) into|delete from|.* update)$/.test(`${names[at - 2]} ${names[at - 1]}`),
  );
}

const isPlaceholder = ({ text }: Token): boolean => /^(:[^:]|\$\d)/.test(text);

/** The distinct placeholders as written: `:card_id`, or `$1`. */
export function placeholders(sql: string): string[] {
  return [...new Set([...tokens(sql)].filter(isPlaceholder).map(({ text }) => text))];
}

export function replacePlaceholders(sql: string, replace: (placeholder: string) => string): string {
  let result = "";
  let copied = 0;
  for (const { text, start } of [...tokens(sql)].filter(isPlaceholder)) {
    result += sql.slice(copied, start) + replace(text);
    copied = start + text.length;
  }
  return result + sql.slice(copied);
}

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
