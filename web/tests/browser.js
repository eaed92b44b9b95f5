// Headless Chromium on a site that is served on loopback. The page's frames come only when they are asked for.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { preview } from "vite";

const FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launch() {
  const executablePath =
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser || command -v google-chrome"], {
      encoding: "utf8",
    }).trim();
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Runs in the page. Software rendering is slow, so it draws only the last frame of each run. */
function takeOverFrames() {
  const waiting = [];
  let now = 0,
    drawing = true;
  globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
  for (const name of ["drawElements", "drawArrays", "drawElementsInstanced", "drawArraysInstanced", "clear"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      if (drawing) draw.apply(this, values);
    };
  }
  globalThis.runFrames = (count, milliseconds, draw) => {
    for (let frame = 1; frame <= count; frame++) {
      drawing = draw && frame === count;
      now += milliseconds;
      for (const callback of waiting.splice(0)) callback(now);
    }
  };
}

/** `problems` collects console errors, exceptions, and requests for anything outside the site. */
export async function openPage(browser, url, { width = 1200, height = 700, scale = 1 } = {}) {
  const page = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: scale });
  // Other builds may have the cores.
  page.setDefaultTimeout(120_000);
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack || error.message));
  await page.route(
    (asked) => asked.protocol.startsWith("http") && asked.origin !== new URL(url).origin,
    (route) => {
      problems.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  await page.addInitScript(takeOverFrames);
  await page.goto(url);
  const run = (seconds, { draw = false, rate = 60 } = {}) =>
    page.evaluate(
      (values) => globalThis.runFrames(...values),
      [Math.max(Math.round(seconds * rate), 1), 1000 / rate, draw],
    );
  return { page, problems, run };
}

export async function openPlayground(options) {
  const root = fileURLToPath(new URL("../playground", import.meta.url));
  const server = await preview({ root, configFile: `${root}/../vite.config.ts`, preview: { port: 0 } });
  const browser = await launch();
  const opened = await openPage(browser, server.resolvedUrls.local[0], options);
  const { page, run } = opened;

  /** Does something that loads a scene or a file, and waits until that is over. */
  async function load(action) {
    await page.evaluate(() => (document.body.ariaBusy = "true"));
    await action();
    await page.locator('body[aria-busy="false"]').waitFor();
    await run(0.05);
  }

  await page.locator('body[aria-busy="false"]').waitFor();
  return {
    ...opened,
    load,
    show: (scene) =>
      load(() =>
        page.evaluate((id) => {
          history.pushState(null, "", `#${id}`);
          dispatchEvent(new Event("hashchange"));
        }, scene),
      ),
    choose: (button, files) =>
      load(async () => {
        const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.locator(button).click()]);
        await chooser.setFiles(files);
      }),
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
