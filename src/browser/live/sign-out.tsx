import { forgetToken } from "./server.js";

/** Loads the page afresh, so that nothing which the token opened stays in it. */
function signOut() {
  forgetToken();
  history.replaceState(null, "", location.pathname);
  location.reload();
}

export const SignOut = () => (
  <button type="button" class="sign-out" onClick={signOut}>
    Sign out
  </button>
);
