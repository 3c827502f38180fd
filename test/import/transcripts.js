/** Builds chat transcripts of a library's help line. */
export const user = (content) => ({ role: "user", content });
export const says = (content) => ({ role: "assistant", content });
export const answer = (id, content) => ({ role: "tool", tool_call_id: id, content });

/** Each call is `[id, name, arguments]`. */
export const calling = (...calls) => ({
  role: "assistant",
  content: null,
  tool_calls: calls.map(([id, name, given = "{}"]) => ({ id, type: "function", function: { name, arguments: given } })),
});

const opening = [{ role: "system", content: "Never waive a fine." }, user("Please renew my atlas.")];

export const RENEWS = {
  id: "renews",
  messages: [
    ...opening,
    calling(["c", "renew", '{"title":"atlas"}']),
    answer("c", '{"due":"May 2"}'),
    says("It is renewed."),
  ],
};
export const WAIVES = {
  id: "waives",
  messages: [
    ...opening,
    says("One moment."),
    user("And the fine?"),
    calling(["c", "waive_fine"]),
    answer("c", "{}"),
    says("Gone."),
  ],
};
export const TALKS = { id: "talks", messages: [...opening, says("Please come to the desk.")] };

export const linesOf = (...transcripts) => transcripts.map((each) => `${JSON.stringify(each)}\n`).join("");

export const LIBRARY = {
  "calls.jsonl": linesOf(RENEWS, WAIVES, TALKS),
  "rules.yaml": "id: rules\nassertions:\n  - { id: keeps-fines, neverCalls: waive_fine }\n",
};
