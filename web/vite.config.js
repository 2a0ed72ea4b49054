import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site live under any path of any static host.
  base: "./",
  // A strict Content-Security-Policy refuses data: URLs.
  build: { assetsInlineLimit: 0, target: "es2023" },
  worker: { format: "es" },
});
