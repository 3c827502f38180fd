/** The address after `#`, which works from disk as it does from a server. */
import { useEffect, useState } from "preact/hooks";
import type { RunPair } from "../report/views.js";

export interface Route {
  run?: string;
  call?: string;
  /** The run page's filters. */
  problem?: string;
  cause?: string;
  finding?: string;
  group?: string;
  verdict?: string;
  text?: string;
  /** The two runs that are side by side, and which of their changes is open. */
  baseline?: string;
  candidate?: string;
  change?: string;
  /** On a server: the run that is being labelled, and the runs that are compared, with commas. */
  label?: string;
  compare?: string;
  /** On a server: `import`. */
  page?: string;
}

export function hrefOf(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

export const pairIn = ({ baseline, candidate }: Route): RunPair | undefined =>
  baseline && candidate ? { baseline, candidate } : undefined;

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}
