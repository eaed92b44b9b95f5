// The packed tarball in an empty project, running the examples of docs/web.md as they are printed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as vite from "vite";
import { launch, openPage } from "./browser.js";
import { BUILD, example, MODELS, ROOT, temporaryFolder } from "./support.js";

const installed = (name) =>
  `${name}@${JSON.parse(readFileSync(join(ROOT, "web/node_modules", name, "package.json"))).version}`;

/** A folder with the package, others, and the built-in models. */
function newProject(...packages) {
  const root = temporaryFolder();
  const write = (name, content) => writeFileSync(join(root, name), content);
  const execute = (program, ...words) => execFileSync(program, words, { cwd: root, encoding: "utf8" });
  write("package.json", '{"type": "module"}');
  execute("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", join(BUILD, "sinew-web.tgz"), ...packages);
  cpSync(MODELS, join(root, "public"), { recursive: true });
  cpSync(MODELS, root, { recursive: true });
  const writePage = (name, script, content) => {
    write(script, content);
    write(name, `<link rel="icon" href="data:,"><div></div><script type="module" src="${script}"></script>`);
  };
  return { root, write, writePage, execute, config: { root, configFile: false, logLevel: "error" } };
}

const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "web/package.json")));
const latest = newProject(
  installed("three"),
  installed("@types/three"),
  "react@19.3.1",
  "react-dom@19.3.1",
  "@react-three/fiber@9.8.2",
);
const oldest = newProject(`three@${peerDependencies.three.replace(">=", "")}`, "vite@7.3.8");

// What the example takes to be there already.
const APP = `import { PerspectiveCamera, Scene, WebGLRenderer } from "three";
const renderer = new WebGLRenderer(), scene = new Scene(), camera = new PerspectiveCamera();
const timer = { update: () => ({ getDelta: () => 1 / 60 }) };
${example("Walk a model")}
Object.assign(globalThis, { walked: actor.object });
`;
for (const project of [latest, oldest]) project.writePage("index.html", "main.ts", APP);
oldest.writePage(
  "given.html",
  "given.ts",
  `import { init } from "sinew-web";\nimport url from "sinew-web/sinew.wasm?url";\nawait init(url);\n${APP}`,
);
latest.writePage(
  "lite.html",
  "lite.js",
  `${example("Only IK and springs")}
import { describeSettings } from "sinew-web";
globalThis.tables = describeSettings().map(({ name }) => name);`,
);
latest.write("walking.jsx", example("React Three Fiber"));
latest.writePage(
  "react.html",
  "react.jsx",
  `import { Canvas } from "@react-three/fiber";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Actor } from "sinew-web/three";
import { Walking } from "./walking.jsx";

const { create } = Actor;
let made = 0;
Actor.create = async (...values) => {
  const actor = await create(...values);
  if (++made === 2) setTimeout(() => (globalThis.walked = actor.object));
  return actor;
};
createRoot(document.querySelector("div")).render(
  <StrictMode>
    <Canvas onCreated={({ clock }) => (clock.getDelta = () => 1 / 60)}>
      <Walking url="creature.glb" goal={{ x: 0, y: 0, z: 8 }} />
    </Canvas>
  </StrictMode>,
);`,
);

const browser = await launch();
after(() => browser.close());

async function expectWalk(server, ...pages) {
  try {
    for (const name of pages) {
      const { page, problems, run } = await openPage(browser, server.resolvedUrls.local[0] + name);
      await page
        .waitForFunction(() => "walked" in globalThis, null, { polling: 50, timeout: 120_000 })
        .catch((error) => assert.fail([error.message, ...problems].join("\n")));
      await run(4);
      assert.ok((await page.evaluate(() => globalThis.walked.position.z)) > 2);
      assert.deepEqual(problems, []);
      await page.close();
    }
  } finally {
    await server.close();
  }
}

const address = { host: "127.0.0.1", port: 0 };
const develop = async (vite, { config }, more) =>
  (await vite.createServer({ ...config, server: address, ...more })).listen();

test("the ten-line example walks under Vite's development server", async () => {
  assert.ok(example("Walk a model").split("\n").filter(Boolean).length <= 12);
  await expectWalk(await develop(vite, latest), "");
});

test("and in Vite's build", async () => {
  await vite.build(latest.config);
  await expectWalk(await vite.preview({ ...latest.config, preview: address }), "");
});

test("and under Vite 7 with the oldest three.js, below a base, with or without the module's URL", async () => {
  const vite7 = await import(pathToFileURL(join(oldest.root, "node_modules/vite/dist/node/index.js")));
  await expectWalk(await develop(vite7, oldest, { base: "/app/" }), "", "given.html");
});

test("and its types check", () => {
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext"];
  assert.equal(latest.execute(join(ROOT, "web/node_modules/.bin/tsc"), ...flags, "main.ts"), "");
});

test("the example for React Three Fiber walks under StrictMode", async () => {
  await expectWalk(await develop(vite, latest), "react.html");
});

test("the example for IK and springs loads the lite module", async (context) => {
  const server = await develop(vite, latest);
  context.after(() => server.close());
  const { page, problems } = await openPage(browser, `${server.resolvedUrls.local[0]}lite.html`);
  const tables = await (await page.waitForFunction(() => globalThis.tables, null, { polling: 50 })).jsonValue();
  assert.ok(tables.includes("spring") && !tables.includes("walker"));
  assert.deepEqual(problems, []);
  await page.close();
});

test("the example for Node walks", () => {
  latest.write("walk.js", example("In Node"));
  assert.ok(Math.abs(Number(latest.execute(process.execPath, "walk.js")) - 3) < 0.1);
});

test("the oldest three.js takes an interleaved skin, and init takes a path and explains a wrong one", () => {
  const interleave = `await init("nowhere.wasm").catch((error) => console.log(error.message));
await init("node_modules/sinew-web/dist/sinew.wasm");
model.scene.traverse(({ geometry }) => {
  for (const name of geometry?.hasAttribute("skinIndex") ? ["skinIndex", "skinWeight"] : []) {
    const buffer = new InterleavedBuffer(geometry.attributes[name].array, 4);
    geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, 4, 0));
  }
});
`;
  const imports = `import { InterleavedBuffer, InterleavedBufferAttribute } from "three";
import { init } from "sinew-web";
`;
  oldest.write("walk.js", imports + example("In Node").replace("const actor", `${interleave}$&`));
  const [message, distance] = oldest.execute(process.execPath, "walk.js").split("\n");
  assert.match(message, /^nowhere\.wasm is not being served .*give init\(\) its URL/);
  assert.ok(Math.abs(Number(distance) - 3) < 0.1);
});
