// Records docs/images/playground.webp from the built playground. It needs Chromium, and img2webp (Debian's webp).
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { openPlayground } from "./tests/browser.js";
import { ROOT, temporaryFolder } from "./tests/support.js";

const RATE = 20,
  MOST_BYTES = 2e6;
/** Each scene, with the seconds to skip and to keep. */
const SHOTS = [
  ["walk", 7.2, 2.2],
  ["jump", 1.5, 2],
  ["wall", 3.4, 1.4],
  ["wind", 2, 1.2],
];

const folder = temporaryFolder(),
  frames = [];
const { page, run, show, close } = await openPlayground({ width: 1200, height: 680, scale: 0.7 });
try {
  // A time measured beside a software renderer would mislead.
  await page.locator("#readout").evaluate((readout) => (readout.hidden = true));
  for (const [scene, skipped, kept] of SHOTS) {
    await show(scene);
    await run(skipped);
    for (let frame = 0; frame < kept * RATE; frame++) {
      await run(1 / RATE, { draw: true });
      frames.push(join(folder, `${frames.length}.png`));
      await page.screenshot({ path: frames.at(-1) });
    }
  }
} finally {
  await close();
}

const output = join(ROOT, "docs/images/playground.webp");
// Without frequent key frames, slow changes of colour leave blocks behind.
const ENCODING = ["-kmin", "2", "-kmax", "3", "-lossy", "-m", "3"];
for (let quality = 45; quality > 0; quality -= 5) {
  execFileSync("img2webp", [...ENCODING, "-q", `${quality}`, "-d", `${1000 / RATE}`, ...frames, "-o", output]);
  if (statSync(output).size <= MOST_BYTES) break;
}
