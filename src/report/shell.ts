import { fileURLToPath } from "node:url";

/** The bundled pages, which the build puts beside this module. */
export const ASSET_FOLDER = fileURLToPath(new URL("./assets", import.meta.url));
export const ASSETS = ["dialbench.js", "dialbench.css"];

const POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; media-src 'self'; img-src data:";
/** The live pages ask the API, and play recordings that they have fetched with its token. */
const LIVE_POLICY = `${POLICY.replace("media-src 'self'", "media-src blob:")}; connect-src 'self'; form-action 'none'`;

/** The one HTML document. It holds no data, so nothing in it needs escaping. */
const shell = (policy: string, mode: "static" | "live") => `<!doctype html>
<html lang="en" data-mode="${mode}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>dialbench</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="dialbench.css">
<script defer src="dialbench.js"></script>
<noscript>These pages need JavaScript.</noscript>
</html>
`;

export const SHELL = shell(POLICY, "static");
export const LIVE_SHELL = shell(LIVE_POLICY, "live");
