import { useEffect, useState } from "preact/hooks";
import type { Source } from "./source.js";

interface Loaded<Data> {
  data?: Data | undefined;
  problem?: string;
}

/** Loads again when `key` or the source's data changes. What was loaded for another key is never returned. */
export function useData<Data>(source: Source, key: string, load: () => Promise<Data | undefined>): Loaded<Data> {
  const [loaded, setLoaded] = useState<Loaded<Data> & { key?: string }>({});
  useEffect(() => {
    let latest = 0;
    const refresh = async () => {
      const request = ++latest;
      const result = await load().then(
        (data) => ({ data }),
        (error: Error) => ({ problem: error.message }),
      );
      if (request === latest) setLoaded({ key, ...result });
    };
    refresh();
    const stop = source.watch?.(refresh);
    return () => {
      latest++;
      stop?.();
    };
  }, [source, key]);
  return loaded.key === key ? loaded : {};
}
