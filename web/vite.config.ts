import { defineConfig } from "vite";

// The playground. It imports the package by name, so it runs what users install. `make playground` builds both.
export default defineConfig({
  root: "playground",
  base: "./",
  publicDir: "../../build-web/models",
  logLevel: "warn",
  build: { outDir: "../../build-web/playground", emptyOutDir: true, chunkSizeWarningLimit: 2000 },
  preview: { host: "127.0.0.1" },
});
