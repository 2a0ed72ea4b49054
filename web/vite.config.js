import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

export default defineConfig({
  // Relative addresses let the site live under any path of any static host.
  base: "./",
  // A strict Content-Security-Policy refuses data: URLs.
  build: { assetsInlineLimit: 0, target: "es2023" },
  worker: { format: "es" },
  plugins: [
    VitePWA({
      manifest: false,
      workbox: {
        globPatterns: ["**/*"],
        maximumFileSizeToCacheInBytes: 2 ** 25,
        // `?embed` is the same page.
        ignoreURLParametersMatching: [/./],
        // Other pages may live beside this one.
        navigateFallback: null,
        // The first visit may need the lesson's code after the network has gone.
        clientsClaim: true,
      },
    }),
  ],
});
