// Layout can take several frames, so it has a worker of its own.

import { expose } from "comlink";
import { layOut } from "./layout";

const api = { layOut };

export type LayoutApi = typeof api;

expose(api);
