import { render } from "preact";
import { App } from "./App";
import { startSession } from "./document/session";
import { fetchTheRestLater } from "./later";
import "./styles/index.css";

fetchTheRestLater();
// A top-level await would deadlock: a link to an example fetches code that imports this file's bundle.
void startSession().then(() => {
  document.getElementById("splash")?.remove();
  render(<App />, document.body);
});
