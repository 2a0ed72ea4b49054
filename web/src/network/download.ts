// Downloads and compiles the WebAssembly module once, for all workers.
//
// The download has no deadline. If it stalls, the page says so and the visitor may start it again.

import { size, url } from "virtual:compiler-asset";
import { computed, signal } from "@preact/signals";
import { messageOf } from "../wording";
import { DAMAGED, failWith, fetchWithProgress } from "./fetch";
import { onRetry } from "./retry";

export type Download =
  | { state: "moving" | "stalled"; received: number; size: number }
  | { state: "failed"; cause: string }
  | { state: "done"; module: WebAssembly.Module };

export const download = signal<Download>({ state: "moving", received: 0, size });

export const hasCompiler = computed(() => download.value.state === "done");

let pending: Promise<WebAssembly.Module> | undefined;
let attempt: AbortController | undefined;

/** Joins the download that is under way, or starts one if the last has failed. */
export function downloadCompiler(): Promise<WebAssembly.Module> {
  pending ??= downloadUntilSettled();
  return pending;
}

onRetry(() => {
  if (download.peek().state === "stalled") attempt?.abort();
});

async function downloadUntilSettled(): Promise<WebAssembly.Module> {
  for (;;) {
    // After a failure, the browser's cache may hold a damaged file or the sign-in page of a network.
    const cache = attempt ? "reload" : "default";
    attempt = new AbortController();
    try {
      const module = await fetchModule({ cache, signal: attempt.signal });
      download.value = { state: "done", module };
      return module;
    } catch (error) {
      if (attempt.signal.aborted) continue;
      pending = undefined;
      download.value = { state: "failed", cause: messageOf(error) };
      throw error;
    }
  }
}

async function fetchModule(request: RequestInit): Promise<WebAssembly.Module> {
  const gzipped = await fetchWithProgress(
    url,
    request,
    (progress) => (download.value = { ...progress, size }),
  );
  const unpacked = new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await unpacked.arrayBuffer().catch(failWith(DAMAGED)));
}
