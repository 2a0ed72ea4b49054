// Layout takes seconds for a large function, so it has a worker of its own.

import { expose } from "comlink";
import { layOut } from "./layout";

const api = { layOut };

export type LayoutApi = typeof api;

expose(api);
