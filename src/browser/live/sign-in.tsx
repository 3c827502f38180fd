import { useState } from "preact/hooks";
import { useTitle } from "../hooks.js";
import { Button } from "./button.js";
import { focus } from "./hooks.js";
import { Problem } from "./problem.js";

export function SignIn({ refused, onToken }: { refused: boolean; onToken(token: string): void }) {
  useTitle("Sign in");
  const [typed, setTyped] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onToken(typed.trim());
  };
  return (
    <main class="narrow">
      <form class="card padded form" onSubmit={submit}>
        <h1>Sign in</h1>
        <p class="muted">
          The server printed its token when it first started, unless it was given one in{" "}
          <code>DIALBENCH_API_TOKEN</code>.
        </p>
        <label>
          API token
          <input
            ref={focus}
            type="password"
            autocomplete="current-password"
            pattern="\s*[!-~]+\s*"
            title="A token has no spaces, and only ASCII characters."
            required
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        </label>
        <Button type="submit" class="primary">
          Open
        </Button>
        <Problem text={refused && typed === "" ? "That is not this server's token." : undefined} />
        <p class="muted">
          If it is lost, start the server once with <code>--new-token</code>. It prints another, and keeps every run.
        </p>
      </form>
    </main>
  );
}
