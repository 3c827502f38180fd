import { useEffect, useState } from "preact/hooks";
import type { Loaded } from "../use-data.js";
import type { Server } from "./server.js";

const POLL_MS = 1000;

/** Asks a second after each answer, until one is `final`. The last answer stays while the server is away. */
export function usePolled<Data>(
  key: string,
  load: (last: Data | undefined) => Promise<Data>,
  final: (data: Data) => boolean = () => false,
): Loaded<Data> {
  const [polled, setPolled] = useState<Loaded<Data> & { key?: string }>({});
  useEffect(() => {
    let wanted = true;
    const poll = async () => {
      for (let data: Data | undefined; wanted; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
        if (document.hidden && data !== undefined) continue;
        let problem: string | undefined;
        try {
          data = await load(data);
        } catch (error) {
          problem = (error as Error).message;
        }
        if (wanted) setPolled({ key, data, problem });
        if (data !== undefined && final(data)) return;
      }
    };
    poll();
    return () => {
      wanted = false;
    };
  }, [key]);
  return polled.key === key ? polled : {};
}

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

/** Something that a person asks the server to do, and how the last try went. */
export function useAction() {
  const [state, setState] = useState<{ busy?: boolean; error?: Error }>({});
  const run = (work: () => Promise<unknown>) => {
    setState({ busy: true });
    work().then(
      () => setState({}),
      (error: Error) => setState({ error }),
    );
  };
  return { ...state, run, forget: () => setState({}) };
}
