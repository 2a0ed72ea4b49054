import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { clangAsset } from "./clang-asset.js";
import { compilerAsset } from "./compiler-asset.js";

export default defineConfig({
  // Relative addresses let the site live under any path of any static host.
  base: "./",
  build: {
    // A strict Content-Security-Policy refuses data: URLs.
    assetsInlineLimit: 0,
    target: "es2023",
    modulePreload: { polyfill: false },
    // All that the first result needs is one file, which compresses better than the parts that later views share.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: "page", tags: ["$initial"] }] } } },
  },
  worker: { format: "es" },
  plugins: [
    {
      // Live reloading works through style elements and a socket.
      name: "no-policy-in-development",
      apply: (_, { command, isPreview }) => command === "serve" && !isPreview,
      transformIndexHtml: (html) => html.replace(/<meta\s+http-equiv="Content-Security-Policy"[^>]*>/, ""),
    },
    compilerAsset(),
    clangAsset(),
    VitePWA({
      manifest: false,
      strategies: "injectManifest",
      srcDir: "service-worker",
      filename: "sw.ts",
      // src/offline.ts registers the worker.
      injectRegister: false,
      injectManifest: {
        // Not every browser runs a service worker that is a module.
        rollupFormat: "iife",
        globPatterns: ["**/*"],
        globIgnores: [
          // Offline, the system's fonts serve for these scripts.
          "**/*-{cyrillic,vietnamese}-*.woff2",
          // Only a visitor who asks for clang gets it, and src/c/clang/cache.ts keeps that copy.
          "clang/**",
          "**/clang-worker-*.js",
        ],
        maximumFileSizeToCacheInBytes: 2 ** 25,
      },
    }),
  ],
});
