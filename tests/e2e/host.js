// A static host that compresses nothing, and whose delivery of the compiler a test controls.

import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const SITE = new URL("../../web/dist/", import.meta.url);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** One request for the compiler. Nothing is sent until the test says so. */
class Delivery {
  #sent = 0;

  constructor(response, bytes) {
    this.response = response;
    this.bytes = bytes;
  }

  /** Sends the file up to this fraction of its length, and returns the number of bytes sent so far. */
  sendUpTo(fraction) {
    const end = Math.floor(this.bytes.length * fraction);
    this.response.write(this.bytes.subarray(this.#sent, end));
    this.#sent = end;
    return end;
  }

  finish() {
    this.response.end(this.bytes.subarray(this.#sent));
  }

  drop() {
    this.response.destroy();
  }
}

export class Host extends EventEmitter {
  /** Every request for the compiler so far. */
  deliveries = [];
  /** The connection is dropped for a request whose path matches this. */
  refused = null;
  #server = createServer((request, response) => this.#answer(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}/`;
  }

  stop() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** Waits for a request for the compiler. The first has number 0. */
  async delivery(number) {
    while (this.deliveries.length <= number) await once(this, "delivery");
    return this.deliveries[number];
  }

  async #answer(request, response) {
    const path = new URL(request.url, this.url).pathname.slice(1) || "index.html";
    if (this.refused?.test(path)) return response.destroy();
    const bytes = await readFile(new URL(path, SITE)).catch(() => null);
    if (!bytes) return response.writeHead(404).end();
    // With no caching, a second download of the compiler cannot go unseen.
    response.setHeader("cache-control", "no-store");
    response.setHeader("content-type", TYPES[extname(path)] ?? "application/octet-stream");
    if (extname(path) !== ".bin" || request.method === "HEAD") return response.end(bytes);
    this.deliveries.push(new Delivery(response, bytes));
    this.emit("delivery");
  }
}

/** The fixtures that give each test a host of its own. */
export const hostFixtures = {
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host = new Host();
    await host.start();
    await use(host);
    host.stop();
  },
  baseURL: ({ host }, use) => use(host.url),
};
