import * as v from "valibot";
import { FORMAT_VERSION, MAX_BYTES, MAX_SIZE, type Snapshot, snapshotSchema } from "./snapshot";

// Unlike "deflate-raw" this has a checksum, so a damaged link cannot open as another program.
const COMPRESSION = "deflate";

const DAMAGED = "This link is damaged: part of it was cut off or changed. Ask for the whole link again.";
const TOO_NEW = "This link was made by a newer Phiground. Reload the page, or open it where it was made.";
const TOO_LARGE = `This link holds more than ${MAX_SIZE} of text, which is the limit.`;

/** The URL fragment, without its `#`, that holds `snapshot`. */
export async function encodePermalink(snapshot: Snapshot): Promise<string> {
  const json = new Blob([JSON.stringify(snapshot)]);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream(COMPRESSION)));
  return `v${FORMAT_VERSION}.${toBase64Url(new Uint8Array(await packed.arrayBuffer()))}`;
}

/** Rejects with an error whose message is meant for the user. */
export async function decodePermalink(fragment: string): Promise<Snapshot> {
  const [, version, payload = ""] = fragment.match(/^v([1-9]\d*)\.(.*)$/) ?? [];
  if (!version) throw new Error(DAMAGED);
  if (Number(version) > FORMAT_VERSION) throw new Error(TOO_NEW);

  let size = 0;
  const cap = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  try {
    const packed = new Blob([fromBase64Url(payload)]).stream();
    const json = new Response(packed.pipeThrough(new DecompressionStream(COMPRESSION)).pipeThrough(cap));
    return v.parse(snapshotSchema, await json.json());
  } catch {
    throw new Error(size > MAX_BYTES ? TOO_LARGE : DAMAGED);
  }
}

function toBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}
