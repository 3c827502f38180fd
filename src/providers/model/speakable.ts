/** Takes from a model's answer the words that a voice should say. */

const THINKING = /<(think|thinking|thought|reasoning)>.*?(?:<\/\1>|$)/gis;
/** Some chat templates open the tag themselves, so that the answer holds only its end. */
const UNOPENED_THINKING = /^.*<\/think>/is;
const OWN_LABEL = /^\W*(?:caller|customer|you|me|agent|assistant|riley)\**:\**/i;
/** The model has gone on to write the other side's part. */
const NEXT_SPEAKER = /(?:\n|(?<=[.?!]) )\W*(?:agent|caller|customer|user|assistant|riley)\**:.*/is;
const ASIDE = /\(([^()]*)\)|\*([^*\n]+)\*/g;
const DIRECTION = /^(?:sigh|laugh|chuckl|paus|cough|clears|whisper|mutter|nod|smil|hangs up|waits)/i;
const CONTENT = /\d|^(?:yes|no)\b/i;

/**
 * Leaves out thinking, markdown, speakers' names, stage directions and anything in square brackets.
 * While the answer is still `growing`, it also stops at a bracket that has yet to close.
 */
export function speakable(answer: string, growing = false): string {
  const text = withoutThinking(answer)
    .replace(OWN_LABEL, "")
    .replace(NEXT_SPEAKER, "")
    .replace(/```.*?(?:```|$)|<tool_call>.*?(?:<\/tool_call>|$)/gs, " ")
    .replace(/\[([^[\]]*)\]\((?:https?:|#)[^()]*\)/g, "$1")
    .replace(/\[[^[\]]*(?:\]|$)|<[^<>]*>/g, " ")
    .replace(/^[ \t]*(?:#+|>|[-*•]|\d\.(?= \p{L}))[ \t]+/gmu, "")
    .replace(/\*\*(.+?)\*\*/g, "$1")
    .replace(ASIDE, unlessDirection);
  return (growing ? text.replace(/[(*<].*/s, "") : text)
    .replace(/[`*"“”]|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}])|\p{Extended_Pictographic}|\u200d|\ufe0f/gu, "")
    .replace(/(?<=[\p{L}\p{N}]) *\n/gu, ". ")
    .replace(/\s+/g, " ")
    .replace(/ (?=[,.?!](?: |$))/g, "")
    .replace(/^[\s,.:;?!…-]+/, "")
    .trimEnd();
}

export function withoutThinking(answer: string): string {
  return answer.replace(THINKING, "").replace(UNOPENED_THINKING, "").trimStart();
}

/** An aside that stands between sentences is a direction. Within one, it is emphasis or an area code. */
function unlessDirection(aside: string, round: string | undefined, starred: string, at: number, text: string): string {
  const words = round ?? starred;
  const standsApart = /(?:^|[.?!\n)*"])\s*$/.test(text.slice(0, at)) && text[at + aside.length] !== ",";
  return DIRECTION.test(words) || (standsApart && !CONTENT.test(words)) ? " " : words;
}
