// `crumple view`, end to end.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Tab } from "./tab.js";

const binary = process.env.CRUMPLE ?? "crumple";
const folder = mkdtempSync(join(tmpdir(), "crumple-view-"));
const tab = new Tab(join(folder, "profile"));

/** The name of the box's lid, which must stay text. */
const LID = "</script><b>lid</b>";
const BOX = `mtllib box.mtl\nusemtl label\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
v 0 0 0\nv .5 0 0\nv .5 .5 0\nv 0 .5 0\nv 0 0 .5\nv .5 0 .5\nv .5 .5 .5\nv 0 .5 .5
o box\nf 1/1 4/2 3/3 2/4\nf 5/1 6/2 7/3 8/4\nf 1/1 2/2 6/3 5/4\nf 2/1 3/2 7/3 6/4\nf 1/1 5/2 8/3 4/4
o ${LID}\nf 4/1 8/2 7/3 3/4\n`;
const ASSET = `mesh = "box.obj"\nnodes = 150
[[paint]]\nbox = [[0, 0, 0], [1, 0.25, 1]]\nstrength = 0.5
[[part]]\nname = "*lid*"\nbreaks_at = 5\n`;

/** @type {(name: string, content: string | Buffer) => void} */
const save = (name, content) => writeFileSync(join(folder, name), content);
/** @type {(...words: string[]) => string} */
const crumple = (...words) => execFileSync(binary, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** Bakes the box, and opens it as a written page. @param {string[]} flags */
async function openBox(...flags) {
  save("box.toml", ASSET);
  const page = `${crypto.randomUUID()}.html`;
  crumple("bake", "box.toml", ...flags);
  crumple("view", "box.crumple", "--html", page);
  await tab.open(pathToFileURL(join(folder, page)).href);
}

/** Plays the page's scene on the native core. @param {number} steps */
async function assertSameAsNative(steps) {
  save("scene.toml", await tab.text("scene"));
  const native = JSON.parse(crumple("run", "box.crumple", "scene.toml", "--json")).steps;
  assert.equal(native.length, steps);
  assert.ok(native[0].dent > 0.002, `the first step dents by ${native[0].dent} m`);
  assert.equal(
    await tab.text("hash"),
    native.at(-1).hash,
    "the hashes differ: if the core has changed, run targets/web/build",
  );
}

before(async () => {
  save("box.obj", BOX);
  save("box.mtl", "newmtl label\nKd 0.7 0.7 0.7\n");
  await tab.start(800, 600);
});
afterEach(() => assert.deepEqual(tab.complaints.splice(0), []));
after(async () => {
  await tab.close();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

for (const flags of [
  ["--solver", "cage"],
  ["--solver", "compliance", "--nodes", "200", "--loads", "false"],
]) {
  test(`a click dents the picture, and the state is the native core's (${flags[1]})`, async () => {
    await openBox(...flags);
    const [whole, hash] = [await tab.look(), await tab.text("hash")];
    await tab.click("picture", -45, 20);
    const changed = await tab.difference(whole, await tab.look());
    await tab.keep(flags[1]);
    assert.ok(changed > 0.03, `the dent changes only ${changed} of the picture`);
    await assertSameAsNative(1);

    await tab.click("picture", -40, 25);
    await tab.click("wall");
    await tab.click("repair");
    await assertSameAsNative(4);
    await tab.click("reset");
    assert.deepEqual([await tab.text("hash"), await tab.difference(whole, await tab.look())], [hash, 0]);
  });
}

test("the controls change what is thrown and what is seen, and a part comes off", async () => {
  await openBox();
  await tab.choose("mass", "1");
  await tab.choose("speed", "1");
  await tab.click("slow");
  const [x, y] = await tab.middle("picture");
  /** @type {[string, () => Promise<unknown>][]} */
  const acts = [
    ["cage", () => tab.click("cage")],
    ["paint", () => tab.choose("overlay", "Paint: strength")],
    ["no-strain", () => tab.choose("overlay", "Plastic strain")],
    ["orbit", () => tab.mouse([x, y], [x + 60, y + 150])],
    ["strain", () => tab.click("picture", 0, -30)],
    ["zoom", () => tab.send("Input.dispatchMouseEvent", { type: "mouseWheel", x, y, deltaX: 0, deltaY: 600 })],
  ];
  for (const [name, act] of acts) {
    const earlier = await tab.look();
    await act();
    await tab.until(`${name} to show`, async () => (await tab.difference(earlier, await tab.look())) > 0.02);
    await tab.keep(name);
  }
  assert.match(await tab.text("scene"), /mass = 10, speed = 10,/);
  assert.equal(await tab.text("detached"), LID);
  await assertSameAsNative(1);
  assert.deepEqual(
    tab.requests.filter((url) => !/^(file|data):/.test(url)),
    [],
  );
});

for (const [shown, entry, gives, holds] of [
  ["open", "hinge = [[0, 0.5, 0], [0, 0.5, 0.5]], opens_at =", 0.1, 1e6],
  ["cracked", "kind = 'glass', breaks_at =", 200, 1e6],
]) {
  test(`a part that is ${shown} looks so`, async () => {
    const looks = [];
    for (const limit of [holds, gives]) {
      await openBox("--part", `[{ name = 'box', ${entry} ${limit} }]`);
      await tab.choose("speed", "1");
      await tab.click("wall");
      looks.push(await tab.look());
    }
    await tab.keep(`${shown}`);
    await assertSameAsNative(1);
    assert.deepEqual(JSON.parse(crumple("run", "box.crumple", "scene.toml", "--json")).steps[0][shown], ["box"]);
    assert.ok((await tab.difference(looks[0], looks[1])) > 0.005);
    assert.equal(await tab.text("detached"), "none");
  });
}

test("a blob with no render mesh shows its cage's surface", async () => {
  await openBox("--render-mesh", "false");
  await tab.click("picture", -45, 20);
  await assertSameAsNative(1);
});

test("a served page follows each save, textures too, and outlives a failed bake", async (context) => {
  save("box.toml", ASSET);
  const server = spawn(binary, ["view", "box.toml", "--no-open"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  context.after(async () => {
    await tab.send("Page.navigate", { url: "about:blank" });
    server.kill();
  });
  const url = String(await once(server.stdout, "data")).trim();
  tab.requests.length = 0;
  await tab.open(url);
  const plain = await tab.look();

  save("box.toml", `"<i>sise" = 2\n${ASSET}`);
  await tab.until("the error", async () => (await tab.text("error")).includes("unknown key `<i>sise`"));
  await tab.keep("error");
  await tab.click("picture", -45, 20);
  assert.notEqual(await tab.text("scene"), "");

  // Any PNG will do.
  save("label.png", Buffer.from(await tab.screenshot(), "base64"));
  save("box.mtl", "newmtl label\nKd 0.7 0.7 0.7\nmap_Kd label.png\n");
  save("box.toml", ASSET);
  await tab.until("the new bake", async () => (await tab.text("error")) === "" && (await tab.text("scene")) === "");
  await tab.rest();
  assert.ok((await tab.difference(plain, await tab.look())) > 0.5, "no texture shows");
  await tab.keep("texture");
  assert.deepEqual(
    tab.requests.filter((request) => !request.startsWith(url) && !request.startsWith("data:")),
    [],
  );
});
