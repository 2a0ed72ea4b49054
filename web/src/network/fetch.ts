// Fetches a large file and reports its progress. The compiler and clang both come this way.

import { STALLED_AFTER_MS } from "./retry";

export interface Progress {
  state: "moving" | "stalled";
  /** The number of bytes that have come. */
  received: number;
}

export const DAMAGED = "the file arrived damaged";

/** The site answered, but not with the file. */
export class StatusError extends Error {
  constructor(readonly status: number) {
    super(`the site answered with status ${status}`);
  }
}

/** Rejects with an error whose message is meant for the user. A download that stalls is reported, and goes on. */
export async function fetchWithProgress(
  url: string,
  request: RequestInit,
  onProgress: (progress: Progress) => void,
): Promise<Blob> {
  const chunks: BlobPart[] = [];
  let received = 0;
  let stallTimer: number | undefined;

  function reportProgress() {
    onProgress({ state: "moving", received });
    clearTimeout(stallTimer);
    stallTimer = setTimeout(() => onProgress({ state: "stalled", received }), STALLED_AFTER_MS);
  }

  try {
    reportProgress();
    const response = await fetch(url, request).catch(failWith("the site could not be reached"));
    if (!response.ok || !response.body) throw new StatusError(response.status);
    const reader = response.body.getReader();
    for (;;) {
      const { done, value: chunk } = await reader.read().catch(failWith("the connection broke"));
      if (done) return new Blob(chunks, { type: response.headers.get("content-type") ?? "" });
      chunks.push(chunk);
      received += chunk.length;
      reportProgress();
    }
  } finally {
    clearTimeout(stallTimer);
  }
}

/** Browsers give every one of these failures the same few words, such as "Failed to fetch". */
export function failWith(cause: string): () => never {
  return () => {
    throw new Error(cause);
  };
}
