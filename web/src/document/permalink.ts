// Encodes a snapshot as a URL fragment and back: JSON, deflated, in base64url. docs/permalinks.md has the format.

import * as v from "valibot";
import { FORMAT_VERSION, MAX_BYTES, type Snapshot, snapshotSchema, tooLarge } from "./snapshot";

type Bytes = Uint8Array<ArrayBuffer>;

// Unlike "deflate-raw", this format has a checksum, so a damaged link cannot open as another program.
const COMPRESSION = "deflate";

const DAMAGED = "This link is damaged: part of it was cut off or changed. Ask for the whole link again.";
const TOO_NEW = "This link was made by a newer Phiground. Reload the page, or open it where it was made.";

/**
 * The compressed bytes are inflated in slices of this size, since a browser inflates all that it is handed at once
 * and one byte can become a thousand.
 */
const SLICE_BYTES = 4096;

/** The URL fragment, without its `#`, that holds `snapshot`. */
export async function encodePermalink(snapshot: Snapshot): Promise<string> {
  const json = new Blob([JSON.stringify(snapshot)]);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream(COMPRESSION)));
  return `v${FORMAT_VERSION}.${toBase64Url(new Uint8Array(await packed.arrayBuffer()))}`;
}

/** Decodes a fragment without its `#`. The promise rejects with an error whose message is meant for the user. */
export async function decodePermalink(fragment: string): Promise<Snapshot> {
  const [, version, payload = ""] = fragment.match(/^v([1-9]\d*)\.(.*)$/) ?? [];
  if (!version) throw new Error(DAMAGED);
  if (Number(version) > FORMAT_VERSION) throw new Error(TOO_NEW);

  try {
    const packed = fromBase64Url(payload);
    if (await fitsLimit(packed)) return v.parse(snapshotSchema, await new Response(inflated(packed)).json());
  } catch {
    throw new Error(DAMAGED);
  }
  throw new Error(tooLarge("The text in this link"));
}

/**
 * Whether `packed` inflates to at most `MAX_BYTES`. The bytes are counted and dropped, so a link that is too large
 * takes no memory.
 */
async function fitsLimit(packed: Bytes): Promise<boolean> {
  const reader = inflated(packed).getReader();
  for (let size = 0; size <= MAX_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return true;
    size += value.length;
  }
  await reader.cancel();
  return false;
}

function inflated(packed: Bytes): ReadableStream<Bytes> {
  const slices = slicesOf(packed).values();
  return new ReadableStream<BufferSource>({
    pull(stream) {
      const { done, value } = slices.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
  }).pipeThrough(new DecompressionStream(COMPRESSION));
}

function slicesOf(bytes: Bytes): Bytes[] {
  const length = Math.ceil(bytes.length / SLICE_BYTES);
  return Array.from({ length }, (_, index) => bytes.subarray(index * SLICE_BYTES, (index + 1) * SLICE_BYTES));
}

function toBase64Url(bytes: Bytes): string {
  const binary = slicesOf(bytes).map((slice) => String.fromCharCode(...slice));
  return btoa(binary.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string): Bytes {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}
