import { useEffect, useRef, useState } from "preact/hooks";
import type { Loaded } from "../use-data.js";
import { isOutage, NO_ANSWER, Refusal, type Server } from "./server.js";

const POLL_MS = 1000;
export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Asks again after each answer, until one is `final` or a refusal. The last answer stays while the server is away. */
export function usePolled<Data>(
  key: string,
  load: (last: Data | undefined) => Promise<Data>,
  final: (data: Data) => boolean = () => false,
  everyMs = POLL_MS,
): Loaded<Data> {
  const [polled, setPolled] = useState<Loaded<Data> & { key?: string }>({});
  useEffect(() => {
    let wanted = true;
    const poll = async () => {
      for (let data: Data | undefined; wanted; await pause(everyMs)) {
        if (document.hidden && data !== undefined) continue;
        let failure: Error | undefined;
        try {
          data = await load(data);
        } catch (error) {
          failure = error as Error;
        }
        if (wanted) setPolled({ key, data, problem: failure?.message });
        if (failure ? !isOutage(failure) : final(data as Data)) return;
      }
    };
    poll();
    return () => {
      wanted = false;
    };
  }, [key]);
  return polled.key === key ? polled : {};
}

/** Loads once, and tries again for as long as the server is away. */
export const useLoaded = <Data>(key: string, load: () => Promise<Data>) => usePolled(key, load, () => true);

/** A call's recording, at an address that an audio element can play. */
export function useRecording(
  server: Server,
  call: string | undefined,
): { url: string } | { problem: string } | undefined {
  const [loaded, setLoaded] = useState<{ call: string } & ({ url: string } | { problem: string })>();
  useEffect(() => {
    if (!call) return undefined;
    let wanted = true;
    const loading = server.objectUrl(`v1/calls/${encodeURIComponent(call)}/audio`);
    loading.then(
      (url) => wanted && setLoaded({ call, url }),
      (error: Error) => wanted && setLoaded({ call, problem: `The recording cannot be had: ${error.message}` }),
    );
    return () => {
      wanted = false;
      setLoaded(undefined);
      loading.then(URL.revokeObjectURL, () => {});
    };
  }, [call]);
  return loaded?.call === call ? loaded : undefined;
}

/** Something that a person asks the server to do, and how the last try went. A second click meanwhile does nothing. */
export function useAction(server: Server) {
  const [state, setState] = useState<{ busy?: boolean; error?: Error }>({});
  const isRunning = useRef(false);
  const run = (work: () => Promise<unknown>) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true });
    work()
      .then(
        () => setState({}),
        (error: Error) => setState({ error }),
      )
      .finally(() => (isRunning.current = false));
  };
  const forget = () => setState((last) => (last.error ? {} : last));
  useEndOfOutage(server, state.error, forget);
  return { ...state, run, forget };
}

/** Calls `onEnd` when a server that `error` found away, or without its database, works again. */
function useEndOfOutage(server: Server, error: Error | undefined, onEnd: () => void): void {
  useEffect(() => {
    if (!(error instanceof Refusal) || !isOutage(error)) return undefined;
    let wanted = true;
    const isAway = () => server.get("v1/nodes").then(() => false, isOutage);
    const watch = async () => {
      // A server that works and still failed the request has another fault, whose message must stay.
      if (error.status !== NO_ANSWER && !(await isAway())) return;
      do await pause(POLL_MS);
      while (wanted && (await isAway()));
      if (wanted) onEnd();
    };
    watch();
    return () => {
      wanted = false;
    };
  }, [error]);
}

/** As a `ref`, gives an element the focus when it appears. */
export const focus = (element: HTMLElement | null) => element?.focus();
