import { render } from "preact";
import { App } from "./App";
import { startSession } from "./document/session";
import { keepForOffline } from "./offline";
import "./styles/index.css";

await startSession();
render(<App />, document.body);
keepForOffline();
