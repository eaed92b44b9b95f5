import { init } from "sinew-web";
import { App } from "./app.js";
import { describeError, tell } from "./ui/message.js";
import { recallFiles } from "./work/store.js";

async function start(): Promise<void> {
  const [own] = await Promise.all([recallFiles(), init()]);
  // For the console: playground.exhibit.actor is the character on show.
  Object.assign(globalThis, { playground: new App(own) });
}

start().catch((error: unknown) =>
  tell(`The playground needs WebGL 2 and WebAssembly with SIMD. ${describeError(error)}`, "error"),
);
