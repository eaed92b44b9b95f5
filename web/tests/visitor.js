// What a visitor does in the playground, for the tests of one file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { openPlayground } from "./browser.js";
import { temporaryFolder } from "./support.js";

export async function visit() {
  const opened = await openPlayground({ width: 1120, height: 600, scale: 0.5 }),
    folder = temporaryFolder();
  const { page, problems, load } = opened;
  after(opened.close);
  afterEach(() => assert.deepEqual(problems.splice(0), []));

  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => page.getByLabel(name, { exact: true }).first();

  async function saved(selector) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.locator(selector).click()]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  function drop(files) {
    const encoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
    return load(() =>
      page.evaluate((all) => {
        const dataTransfer = new DataTransfer();
        for (const [name, base64] of all)
          dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      }, encoded),
    );
  }

  async function grab(name) {
    const { x, y } = await button(`Move ${name}`).boundingBox();
    await page.mouse.move(x + 12, y + 12);
    await page.mouse.down();
    return { x: x + 12, y: y + 12 };
  }

  return {
    ...opened,
    folder,
    button,
    field,
    saved,
    drop,
    grab,
    text: (selector) => page.locator(selector).textContent(),
    set: (name) => page.getByRole("region", { name, exact: true }),
    savedRig: async () => JSON.parse(readFileSync(await saved("#save-rig"))),
    press: (name) => load(() => button(name).click()),
    async type(name, value) {
      await field(name).fill(value);
      await field(name).press("Enter");
    },
    async drag(name, right, down) {
      const { x, y } = await grab(name);
      await page.mouse.move(x + right, y + down, { steps: 2 });
      await page.mouse.up();
    },
    /** Where a joint is drawn. */
    place: (joint) =>
      page.evaluate((name) => {
        const object = globalThis.playground.exhibit.actor.joint(name);
        return { ...object.getWorldPosition(object.position.clone()) };
      }, joint),
    async reload() {
      await page.reload();
      await page.locator('body[aria-busy="false"]').waitFor();
      await opened.run(0.05);
    },
  };
}

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
