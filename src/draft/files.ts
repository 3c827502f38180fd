/** What the starter's files and drafted ones have in common. */

export const SCENARIO_FOLDER = "scenarios";
export const STARTER_ID = "unverified-caller";

/** Each file's content, by its path in the user's folder. */
export type Files = Record<string, string>;

/** The comment by which an editor finds a file's schema. `up` leads to the user's folder. */
export const schemaLine = (kind: "scenario" | "agent", up: string) =>
  `# yaml-language-server: $schema=${up}/schemas/${kind}.schema.json`;
