import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { MUSTSEE, sees, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");

/** A minute of ticks, with a refusal in JSON after each tenth. */
function mixedLog() {
  const time = (second) => `2025-03-10T09:00:${String(second).padStart(2, "0")}Z`;
  const tick = (second) => `${time(second)} I0310 ${time(second).slice(11, 19)}.000000 1 a.go:1] tick number ${second}\n`;
  const refusal = (second) => `${time(second)} {"level":"error","msg":"lease refused","peer":"peer-${second}"}\n`;
  return Array.from({ length: 60 }, (_, second) => tick(second) + (second % 10 ? "" : refusal(second))).join("");
}

async function inLog(options) {
  const page = await site.openWith([gather, site.write("shop_cart-1_cart.log", mixedLog())], options);
  await visit(page, "view=file&path=shop_cart-1_cart.log");
  await sees(page, "#file h2", "66 lines");
  return page;
}

async function dragOver(page, selector, from, to) {
  const area = await page.locator(selector).boundingBox();
  await page.mouse.move(area.x + area.width * from, area.y + 10);
  await page.mouse.down();
  await page.mouse.move(area.x + area.width * to, area.y + 10, { steps: 3 });
  await page.mouse.up();
}

test("a log's commonest message is hidden, and JSON shows as a message with fields", async () => {
  const page = await inLog();
  await page.getByText("Commonest messages").click();
  await page.locator(".commonest li", { hasText: "tick number" }).getByRole("link", { name: "Hide" }).click();
  await sees(page, "#file h2 span", /^6 lines/);
  await sees(page, ".line .text", "lease refused peer=peer-10");
  assert.equal(await page.locator(".commonest[open]").count(), 1);
  await page.getByRole("link", { name: "Undo" }).click();
  await sees(page, "#file h2", "66 lines");
});

test("filters combine, and matches come with their context", async () => {
  const page = await inLog();
  await page.getByLabel("Filter lines").fill("refused");
  await sees(page, "#file h2 span", /^6 lines/);
  await page.getByLabel("And:").fill("-peer-0 -peer-50");
  await sees(page, "#file h2 span", /^4 lines/);
  await page.getByLabel("Context").selectOption("1");
  await sees(page, "#file h2 span", /^12 lines/);
});

test("a drag over the histogram sets the range, and other views keep to it", async () => {
  const page = await inLog();
  await dragOver(page, ".histogram", 0.02, 0.4);
  await page.waitForURL(/from=/);
  await page.waitForFunction(() => !document.querySelector("#file h2").textContent.includes("66 lines"));
  const from = await page.getByLabel("From (UTC)").inputValue();
  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: "Events" }).click();
  await sees(page, "#events", "Events");
  assert.equal(await page.getByLabel("From (UTC)").inputValue(), from);
  assert.equal(await page.locator("#events tr", { hasText: "FailedScheduling" }).count(), 0);
  await page.getByRole("link", { name: "All time" }).click();
  await sees(page, "#events tbody tr:first-child", "FailedScheduling");
});

test("the timeline folds quiet operators, and zooms by the wheel and by typed times", async () => {
  const page = await site.openWith([gather]);
  await visit(page, "view=timeline");
  const lanes = await page.locator(".timeline .row").count();
  await page.getByRole("button", { name: "5 operators show no failure" }).click();
  await page.waitForFunction((before) => document.querySelectorAll(".timeline .row").length === before + 5, lanes);
  await page.locator(".axis .track").hover();
  await page.mouse.wheel(0, -100);
  await page.waitForURL(/from=/);
  for (const [label, time] of [["From (UTC)", "00:15"], ["To (UTC)", "00:25"]]) {
    await page.getByLabel(label).fill(`2025-03-10 ${time}`);
    await page.keyboard.press("Enter");
  }
  await sees(page, "#moment", "FailedScheduling");
});

test("a field filters a table and becomes a column, in the CSV and in the command too", async () => {
  const page = await site.openWith([gather]);
  await visit(page, "view=resources&kind=Pod");
  await page.getByLabel("Fields, as").fill("status.phase=Pending");
  await page.waitForURL(/fields=/);
  await page.getByLabel("More columns").fill("PHASE:.status.phase");
  await sees(page, "#resources th", "PHASE");
  const rows = await page.locator("#resources tbody tr").count();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download CSV" }).click();
  const csv = readFileSync(await (await download).path(), "utf8").trim().split("\n");
  assert.equal(csv.filter((line) => line.includes("Pending")).length, rows);
  // A word of a column that only the usual table has.
  await page.getByLabel("Filter", { exact: true }).fill("0/0");
  await page.waitForURL(/text=/);
  await page.locator("#resources[aria-busy=false]").waitFor();
  const filtered = await page.locator("#resources tbody tr").count();
  await page.getByRole("button", { name: "Copy command" }).click();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const env = { PATH: `${dirname(MUSTSEE)}:${process.env.PATH}`, XDG_CACHE_HOME: site.folder };
  assert.equal(execFileSync("sh", ["-c", command], { cwd: site.folder, env }).toString().match(/Pending$/gm).length, filtered);
});

test("hits are grouped by container, with their first and last time", async () => {
  const page = await site.openWith([gather]);
  await visit(page, "view=search&text=no such host");
  await sees(page, ".hit-group summary", /machine-controller.*openshift-machine-api.*first 2025-03-10 08:5.*last 2025-03-10 09:5/);
});
