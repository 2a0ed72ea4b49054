// Gets clang, from the cache or from the site, and runs it in a worker. Only `loadClang` starts a download.

import { path } from "virtual:clang-asset";
import { signal } from "@preact/signals";
import type { Remote } from "comlink";
import { WorkerClient } from "../../compiler/client";
import { DAMAGED, fetchWithProgress, type Progress, StatusError } from "../../network/fetch";
import { onRetry } from "../../network/retry";
import { messageOf } from "../../wording";
import { cachedArchive, forgetArchive, keepArchive } from "./cache";
import type { ClangApi, ClangOutput } from "./clang-worker";
import workerUrl from "./clang-worker?worker&url";

export type ClangStatus =
  /** The cache has not answered yet. */
  | { state: "unknown" }
  | { state: "not downloaded" }
  | Progress
  | { state: "starting" }
  | { state: "ready"; isCached: boolean }
  | { state: "failed"; cause: string }
  | { state: "not on this site" };

/** A storage bucket answers 403 for a file that it lacks. */
const MISSING_FILE_STATUSES = [403, 404, 410];

export const clang = signal<ClangStatus>({ state: "unknown" });

const client = new WorkerClient<ClangApi>(() => new Worker(workerUrl, { type: "module" }));

/** The archive stays at hand, since a worker that hangs is replaced and its successor must load clang too. */
let archive: Blob | undefined;
const loadedWorkers = new WeakSet<object>();

/** Cancels the download that is under way. */
let download: AbortController | undefined;

/** Starts clang if this browser already has it, and otherwise finds out whether the site has it. */
export async function resumeClang(): Promise<void> {
  if (!["unknown", "not downloaded"].includes(clang.peek().state)) return;
  const before = clang.peek();
  const cached = await cachedArchive();
  if (clang.peek() !== before) return;
  if (cached) return start(cached);

  const offered: ClangStatus = { state: "not downloaded" };
  clang.value = offered;
  if ((await siteLacksClang()) && clang.peek() === offered) clang.value = { state: "not on this site" };
}

/** Asks only for the headers of the archive. If the site cannot be reached, the download will say so. */
async function siteLacksClang(): Promise<boolean> {
  const response = await fetch(path, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (!response) return false;
  if (response.ok) return isSitePage(response.headers.get("content-type") ?? "");
  return MISSING_FILE_STATUSES.includes(response.status);
}

/** Some hosts answer with the site's own page in place of any file that they lack. */
function isSitePage(contentType: string): boolean {
  return contentType.startsWith("text/html");
}

/** Starts clang, and first downloads it if need be. The user must have been told its size. */
export async function loadClang(): Promise<void> {
  const { state } = clang.peek();
  if (state === "moving" || state === "starting" || state === "ready") return;
  download?.abort();
  download = new AbortController();
  const { signal } = download;
  // After a failure, the browser's HTTP cache may hold a damaged file or the sign-in page of a network.
  const cache = state === "failed" || state === "not on this site" ? "reload" : "default";
  clang.value = { state: "moving", received: 0 };
  try {
    const bytes =
      (await cachedArchive()) ??
      (await fetchWithProgress(path, { cache, signal }, (progress) => {
        if (!signal.aborted) clang.value = progress;
      }));
    if (signal.aborted) return;
    if (isSitePage(bytes.type)) clang.value = { state: "not on this site" };
    else await start(bytes);
  } catch (error) {
    if (signal.aborted) return;
    const isMissing = error instanceof StatusError && MISSING_FILE_STATUSES.includes(error.status);
    clang.value = isMissing ? { state: "not on this site" } : { state: "failed", cause: messageOf(error) };
  }
}

export function cancelDownload(): void {
  download?.abort();
  clang.value = { state: "not downloaded" };
}

onRetry(() => {
  if (["failed", "stalled"].includes(clang.peek().state)) void loadClang();
});

async function start(bytes: Blob): Promise<void> {
  archive = bytes;
  clang.value = { state: "starting" };
  const isCached = await keepArchive(bytes);
  try {
    // Compiling 74 MB of WebAssembly can take long on a phone, so no deadline applies.
    await client.call(ensureLoaded, { deadline: null });
    clang.value = { state: "ready", isCached };
  } catch (error) {
    client.stop();
    clang.value = { state: "failed", cause: messageOf(error) };
  }
}

async function ensureLoaded(worker: Remote<ClangApi>): Promise<void> {
  if (loadedWorkers.has(worker)) return;
  if (!archive || !(await worker.load(archive))) {
    await forgetArchive();
    throw new Error(DAMAGED);
  }
  loadedWorkers.add(worker);
}

/** Clang must be ready. Errors in the C are an answer, but a crash or a hang rejects. */
export async function runClang(source: string): Promise<ClangOutput> {
  await client.call(ensureLoaded, { deadline: null });
  return client.call((worker) => worker.compile(source));
}
