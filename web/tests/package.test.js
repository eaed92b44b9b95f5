// The packed tarball in an empty project, running the examples of docs/web.md as they are printed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer, preview } from "vite";
import { launch, openPage } from "./browser.js";
import { BUILD, MODELS, ROOT, temporaryFolder } from "./support.js";

const project = temporaryFolder();
const write = (name, content) => writeFileSync(join(project, name), content);
const inProject = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8" });
const installed = (name) =>
  `${name}@${JSON.parse(readFileSync(join(ROOT, "web/node_modules", name, "package.json"))).version}`;

function example(heading) {
  const page = readFileSync(join(ROOT, "docs/web.md"), "utf8");
  return /```js\n(.*?)```/s.exec(page.slice(page.indexOf(`## ${heading}\n`)))[1];
}

write("package.json", '{"type": "module"}');
inProject(
  "npm",
  "install",
  "--prefer-offline",
  "--no-audit",
  "--no-fund",
  join(BUILD, "sinew-web.tgz"),
  installed("three"),
  installed("@types/three"),
);
cpSync(MODELS, join(project, "public"), { recursive: true });
cpSync(MODELS, project, { recursive: true });

// What the example takes to be there already.
const APP = `import { PerspectiveCamera, Scene, Timer, WebGLRenderer } from "three";
const renderer = new WebGLRenderer(), scene = new Scene(), camera = new PerspectiveCamera();
const timer = Object.assign(new Timer(), { getDelta: () => 1 / 60 });
${example("Walk a model")}
Object.assign(globalThis, { actor });
`;
write("main.ts", APP);
write("index.html", '<link rel="icon" href="data:,"><script type="module" src="main.ts"></script>');

const browser = await launch();
after(() => browser.close());

async function expectWalk(server) {
  try {
    const { page, problems, run } = await openPage(browser, server.resolvedUrls.local[0]);
    await page.waitForFunction(() => "actor" in globalThis, null, { polling: 50 });
    await run(4);
    assert.ok((await page.evaluate(() => globalThis.actor.object.position.z)) > 2);
    assert.deepEqual(problems, []);
    await page.close();
  } finally {
    await server.close();
  }
}

const config = { root: project, configFile: false, logLevel: "error" },
  address = { host: "127.0.0.1", port: 0 };

test("the ten-line example walks under Vite's development server", async () => {
  assert.ok(example("Walk a model").split("\n").filter(Boolean).length <= 12);
  await expectWalk(await (await createServer({ ...config, server: address })).listen());
});

test("and in Vite's build", async () => {
  await build(config);
  await expectWalk(await preview({ ...config, preview: address }));
});

test("and its types check", () => {
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext"];
  assert.equal(inProject(join(ROOT, "web/node_modules/.bin/tsc"), ...flags, "main.ts"), "");
});

test("the example for Node walks", () => {
  write("walk.js", example("In Node"));
  assert.ok(Math.abs(Number(inProject(process.execPath, "walk.js")) - 3) < 0.1);
});
