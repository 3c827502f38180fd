import { DATA_CALLBACK, dataFiles } from "../report/data-files.js";
import type { CallView, ComparisonView, Overview, RunPair, RunView } from "../report/views.js";

/** Reads a report's own files. A page that was opened from disk may not fetch, so each file is a script. */
export function staticSource() {
  const delivered = new WeakMap<Element, unknown>();
  Object.assign(window, {
    [DATA_CALLBACK]: (json: string) =>
      document.currentScript && delivered.set(document.currentScript, JSON.parse(json)),
  });

  const load = <Data>(path: string[]) =>
    new Promise<Data>((resolve, reject) => {
      const script = document.createElement("script");
      script.src = path.map(encodeURIComponent).join("/");
      script.onload = script.onerror = () => {
        script.remove();
        if (delivered.has(script)) resolve(delivered.get(script) as Data);
        else reject(new Error(`This report has no readable ${path.join("/")}.`));
      };
      document.head.append(script);
    });

  const call = (run: string, id: string) => load<CallView>(dataFiles.call(run, id));
  return {
    overview: () => load<Overview>(dataFiles.overview),
    run: (run: string) => load<RunView>(dataFiles.run(run)),
    comparison: ({ baseline, candidate }: RunPair) => load<ComparisonView>(dataFiles.comparison(baseline, candidate)),
    call,
    async recording(run: string, id: string) {
      const { audio } = await call(run, id);
      if ("problem" in audio) throw new Error(audio.problem);
      return audio.url;
    },
  };
}
