import { WasmClient } from "../compiler/client";
import type { RunApi } from "./worker";

export class RunClient extends WasmClient<RunApi> {
  constructor(deadline?: number | null) {
    super(() => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }), deadline);
  }
}
