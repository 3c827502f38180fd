import { modelsAreCached } from "#src/providers/speech/open";

/** For `needs()`. Tests never download models. */
export const models = {
  "the speech models (dialbench models fetches them)": modelsAreCached({
    tts: ["local:john", "local:kristin"],
    stt: "local",
    meaning: true,
  }),
};
