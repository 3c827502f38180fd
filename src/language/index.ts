/** What English words mean, in any trade. */
export * from "./words/index.js";
