// Two gathers side by side, and many runs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { MUSTSEE, drop, otherCluster, sees, startSite, violations } from "./site.js";

const site = await startSite();
after(() => site.stop());
const [earlier, later] = [site.synthesize("earlier.tar.gz", "earlier"), site.synthesize("later.tar.gz", "example")];
const LOOKS = [{ colorScheme: "light" }, { colorScheme: "dark" }, { viewport: { width: 390, height: 800 } }];

for (const [name, gather, passed] of [["1", later, false], ["2", later, false], ["3", earlier, true], ["4", null, false]]) {
  mkdirSync(join(site.folder, "runs", name, "artifacts"), { recursive: true });
  site.write(`runs/${name}/finished.json`, JSON.stringify({ passed }));
  if (gather) copyFileSync(gather, join(site.folder, "runs", name, "artifacts/must-gather.tar.gz"));
}

async function compared(options) {
  const page = await site.openWith([later], options);
  await drop(page, [earlier]);
  await page.getByRole("link", { name: "Compare" }).click();
  await sees(page, "#compare h1", "1 new root cause");
  return page;
}

async function grouped(paths, options) {
  const page = await site.open(options);
  await drop(page, paths);
  await page.locator("#runs").waitFor();
  return page;
}

test("two gathers are compared, the older first, and the objects can be filtered", async () => {
  const page = await compared();
  await sees(page, ".compared-findings", "no such host");
  await sees(page, "#timeline", "ingress");
  await page.getByRole("combobox", { name: "Change" }).selectOption("added");
  await page.getByLabel("Kind").selectOption("Machine");
  await page.waitForFunction(() => document.querySelectorAll(".changed-objects > li").length === 3);
  await page.goBack();
  await page.goBack();
  await sees(page, ".changed-objects", "status.conditions[Degraded].status: True");
  assert.deepEqual(page.seenErrors, []);
});

test("a comparison is passed on as a link and as a file, with stand-ins", async () => {
  const page = await compared();
  await page.getByRole("link", { name: "Share…" }).click();
  await page.getByLabel("Replace host names").check();
  await sees(page, ".preview #compare", "stand-ins");
  const opened = await site.open({ at: await page.locator("#exported").textContent() });
  await sees(opened, "#verdict #compare h1", "1 new root cause");
  assert.doesNotMatch(await opened.locator("main").textContent(), /demo-worker/);
  await page.getByRole("link", { name: "JSON" }).click();
  await sees(page, "#exported", '"comparison": 1');
  await sees(await site.openWith([site.write("saved.json", await page.locator("#exported").textContent())]), "#compare", "Machine/");
});

test("a folder of runs is grouped, and a run opens as its own verdict", async () => {
  const page = await grouped([join(site.folder, "runs")]);
  await sees(page, "#runs h1", "4 runs: 2 explained by 1 cause, 1 unexplained and 1 clean");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "CSV" }).click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /"runs\/4\/","unexplained"/);
  await page.locator("#runs td").getByRole("button", { name: "runs/2/" }).click();
  await sees(page, "#verdict", "This CI run failed");
  await page.goBack();
  await page.locator("#runs td").getByRole("button", { name: "runs/3/" }).click();
  await sees(page, "#verdict h1", "No fault");
  await page.getByRole("link", { name: "Back to all 4 runs" }).click();
  await page.locator("#runs").waitFor();
  await drop(page, [later]);
  await sees(page, "#verdict", "no such host");
  assert.equal(await page.locator(".picker, a[href='#view=runs']").count(), 0);
  assert.deepEqual(page.seenErrors, []);
});

test("several saved reports are grouped, and so are open gathers on request", async () => {
  const saved = [later, later, earlier].map((gather, index) => site.write(`${index}.json`, spawnSync(MUSTSEE, ["--json", gather]).stdout));
  await sees(await grouped(saved), "#runs h1", "3 runs: 2 explained by 1 cause and 1 clean");
  copyFileSync(later, join(site.folder, "again.tar.gz"));
  const page = await site.openWith([earlier, later, join(site.folder, "again.tar.gz"), site.write("other.json", otherCluster())]);
  await page.getByRole("button", { name: "Group by cause" }).click();
  await sees(page, "#runs h1", "3 runs: 1 explained");
  await drop(page, [saved[0]]);
  await sees(page, "#runs h1", "4 runs: 2 explained");
});

test("neither view has a serious violation or scrolls sideways", async () => {
  for (const look of LOOKS) {
    for (const page of [await compared(look), await grouped([join(site.folder, "runs")], look)]) assert.deepEqual(await violations(page), []);
  }
});
