/*! Includes Preact (MIT licence, © Jason Miller) and modules of D3 (ISC licence, © Mike Bostock). */
import { render } from "preact";
import "./styles/index.css";
import { App } from "./app.js";
import { LiveApp } from "./live/live-app.js";
import { staticSource } from "./static-source.js";

const live = document.documentElement.dataset.mode === "live";
render(live ? <LiveApp /> : <App source={staticSource()} />, document.body);
