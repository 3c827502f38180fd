/** A word as the user's shell must be given it. */
export function quoted(word: string): string {
  if (process.platform === "win32") return /^[\w.:\\-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./][\w./:@+,=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
