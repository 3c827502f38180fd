import { openModel } from "#src/providers/model/open";
import { inTurn, startChatServer } from "../support/chat-server.js";

/** A model on a server that closes with the test `t`. It gives the answers in turn, or asks the one function given. */
export async function scripted(t, ...answers) {
  const server = await startChatServer(typeof answers[0] === "function" ? answers[0] : inTurn(...answers));
  t.after(() => server.close());
  return { ...server, model: openModel(server.spec) };
}

/** A promise for a stream to wait on, and the function that lets it go on. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
