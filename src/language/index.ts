/** What English words mean, in any trade, typed or as a recogniser writes them. */
export * from "./terms.js";
