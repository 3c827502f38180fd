import { fileURLToPath } from "node:url";

/** The bundled pages, which the build puts beside this module. */
export const ASSET_FOLDER = fileURLToPath(new URL("./assets", import.meta.url));
export const ASSETS = ["dialbench.js", "dialbench.css"];

/** Recordings are fetched where the pages are served, and the live pages ask the API. */
const POLICY = [
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:",
  "media-src 'self' blob:; connect-src 'self'; form-action 'none'",
].join("; ");

/** The one HTML document. It holds no data, so nothing in it needs escaping. */
const shell = (mode: "static" | "live") => `<!doctype html>
<html lang="en" data-mode="${mode}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>dialbench</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="dialbench.css">
<script defer src="dialbench.js"></script>
<noscript>These pages need JavaScript.</noscript>
</html>
`;

export const SHELL = shell("static");
export const LIVE_SHELL = shell("live");
