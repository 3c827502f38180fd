/** One pattern that matches any of these, as whole words. */
export function any(...patterns: RegExp[]): RegExp {
  return new RegExp(`\\b(?:${patterns.map(({ source }) => source).join("|")})\\b`);
}

export function everyMatch(text: string, pattern: RegExp): RegExpExecArray[] {
  return [...text.matchAll(new RegExp(pattern, "g"))];
}
