import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, drop, engineOf, sees, stall, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const CAUSE = "DNS cannot resolve";

test("a drop, the picker, a folder and the example each give a verdict, a graph and a timeline", async () => {
  execFileSync("tar", ["-xzf", gather, "-C", site.folder]);
  for (const give of [
    (page) => drop(page, [gather]),
    (page) => page.setInputFiles("input[type=file]", gather),
    (page) => drop(page, [join(site.folder, "must-gather")]),
    (page) => page.getByRole("button", { name: "Try an example" }).click(),
  ]) {
    const page = await site.open();
    await give(page);
    await sees(page, "#verdict .cause", CAUSE);
    assert.equal(await page.locator("#hosts .lane").count(), 6);
    await page.locator("#timeline .span.unavailable").first().hover();
    await sees(page, ".tip:visible", "From its condition");
    await page.locator("figcaption a:visible").first().click();
    await sees(page, "#panel .quoted", "no such host");
    assert.deepEqual(page.seenErrors, []);
  }
});

test("bad input is named, and the next drop works", async () => {
  const page = await site.open();
  const badInputs = [
    ["", "is empty"],
    [Buffer.from([0xff, 0xd8, 0xff, 0xe0]), "JPEG image"],
    [readFileSync(gather).subarray(0, 40), "is truncated"],
    ['{"items": [{"a" 1}]}', "not valid JSON"],
  ];
  for (const [content, words] of badInputs) {
    await drop(page, [site.write("bad.bin", content)]);
    await sees(page, "[role=alert]", words);
  }
  await drop(page, [gather]);
  await sees(page, "#verdict", CAUSE);
  await page.evaluate(() => (location.hash = "share=1.cut"));
  await sees(page, "[role=alert]", "link is damaged");
  await visit(page, "view=etcd");
  await sees(page, "#etcd", "leader");
});

test("a paste is read, markup in it stays text, and Back returns to the first screen", async () => {
  const page = await site.open();
  await page.evaluate(() => navigator.clipboard.writeText("dns 4.14.9 True False True 9d <img src=x onerror=alert(1)> is broken"));
  await page.keyboard.press("ControlOrMeta+V");
  await sees(page, "#verdict", "<img src=x onerror=alert(1)>");
  await page.locator("figcaption a").click();
  await sees(page, ".line", "<img src=x");
  assert.equal(await page.locator("img").count(), 0);
  await page.goBack();
  await page.goBack();
  await sees(page, ".banner", "still open");
});

test("parts that are dropped one by one, in any order, are joined", async () => {
  const [page, bytes] = [await site.open(), readFileSync(gather)];
  await drop(page, [site.write("g.tar.gz.01", bytes.subarray(2000))]);
  await sees(page, "[role=alert]", "first part");
  await drop(page, [site.write("g.tar.gz.00", bytes.subarray(0, 2000))]);
  await sees(page, "#verdict", CAUSE);
  assert.equal(await page.locator(".unreadable").count(), 0);
});

test("a read can be cancelled, and a dead worker is reported and replaced", async () => {
  const [page, large] = [await site.openWith([gather]), site.synthesize("large.tar.gz", "gather", 40)];
  await stall(page);
  await drop(page, [large]);
  await page.getByRole("button", { name: "Cancel" }).click();
  await visit(page, "view=alerts");
  await sees(page, "#alerts", "Watchdog");
  await (await engineOf(page)).evaluate("setTimeout(() => { throw new Error('out of memory') })");
  await sees(page, "[role=alert]", "engine stopped");
  await drop(page, [large]);
  await sees(page, "#verdict", CAUSE);
});

test("a pack names its fault, is remembered only on request, and can be removed", async () => {
  const pack = readFileSync(join(ROOT, "tests/frozen/pack-1.toml"), "utf8");
  const paste = site.write("log.txt", "E0310 09:58:00.1 1 a.go:1] lab-worker-1: reconciler failed to Create machine: rack r7 is on strike\n");
  const page = await site.open();
  await drop(page, [site.write("bad.toml", pack.replace("unless", "except"))]);
  await sees(page, "[role=alert]", "line 10");
  await drop(page, [site.write("racks", pack), paste]);
  await sees(page, "#verdict", "from the pack “rack team”");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  await visit(page, "view=packs");
  await page.getByLabel("Remember in this browser").check();
  assert.deepEqual(await page.evaluate(() => JSON.parse(localStorage["mustsee.packs.1"])), [{ name: "rack team", text: pack, is_remembered: true }]);
  await page.reload();
  await sees(page, "#packs", "rack team");
  await drop(page, [paste]);
  await sees(page, "#verdict", "Rack r7 is on strike");
  await visit(page, "view=packs");
  await page.getByRole("button", { name: "Remove" }).click();
  await visit(page, "view=verdict");
  await sees(page, "#verdict h2", "is not running");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});
