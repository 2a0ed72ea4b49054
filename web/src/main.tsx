import { render } from "preact";
import { App } from "./App";
import { startSession } from "./document/session";
import "./styles/index.css";

await startSession();
render(<App />, document.body);
