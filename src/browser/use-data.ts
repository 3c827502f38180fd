import { useEffect, useState } from "preact/hooks";

export interface Loaded<Data> {
  data?: Data | undefined;
  problem?: string;
}

/** Loads again when `key` changes. What was loaded for another key is never returned. */
export function useData<Data>(key: string, load: () => Promise<Data | undefined>): Loaded<Data> {
  const [loaded, setLoaded] = useState<Loaded<Data> & { key?: string }>({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (data) => wanted && setLoaded({ key, data }),
      (error: Error) => wanted && setLoaded({ key, problem: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [key]);
  return loaded.key === key ? loaded : {};
}
