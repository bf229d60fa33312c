import assert from "node:assert/strict";
import { after, test } from "node:test";
import { sees, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");

test("views with trouble have a badge, empty ones are dimmed, and the cluster stays in sight", async () => {
  const page = await site.openWith([gather]);
  const link = (name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name, exact: true });
  assert.deepEqual([await link("Hosts").locator(".badge").count(), await link("Logs").locator(".badge").count()], [1, 0]);
  assert.equal(await page.getByRole("navigation", { name: "Views" }).getByRole("link").count(), 12);
  await link("Resources").click();
  await sees(page, "nav.siblings .dimmed", "Workloads");
  await link("Verdict").click();
  await page.locator("#verdict").waitFor();
  await page.keyboard.press("End");
  await page.waitForFunction(() => scrollY > 200);
  assert.ok((await page.locator(".open-cluster", { hasText: "1 root cause" }).boundingBox()).y >= 0);
});

test("the first screen holds the cause, its proof and the first step", async () => {
  const page = await site.openWith([gather], { viewport: { width: 1400, height: 800 } });
  for (const part of [".cause h2", ".cause .quote pre", ".cause ol li"]) {
    const { y, height } = await page.locator(part).first().boundingBox();
    assert.ok(y + height < 800, part);
  }
});

test("a quote and a name in it open beside the verdict, and Escape returns to the link", async () => {
  const page = await site.openWith([gather]);
  const quote = page.locator("figcaption a:visible").first();
  await quote.press("Enter");
  await sees(page, "#panel .quoted", "no such host");
  await page.locator("#panel .quoted a", { hasText: "demo-worker-" }).first().click();
  await sees(page, "#panel #object", "kind: Machine");
  assert.ok(await page.locator("#verdict").isVisible());
  await page.keyboard.press("Escape");
  await page.locator("#panel").waitFor({ state: "detached" });
  assert.ok(await quote.evaluate((link) => link === document.activeElement));
});

test("a finding leads to what happened when it began", async () => {
  const page = await site.openWith([gather]);
  await page.getByRole("link", { name: "Show what happened when this began" }).first().click();
  await sees(page, "#moment", "FailedScheduling");
});

test("released addresses open their views", async () => {
  const page = await site.openWith([gather]);
  await visit(page, "view=timeline&start=2025-03-10T00:15:00Z&end=2025-03-10T00:25:00Z");
  await sees(page, "#moment", "FailedScheduling");
  await visit(page, "view=object&kind=Node&name=demo-master-0");
  await sees(page, "main #object", "kind: Node");
});

test("the range holds through other views, and the keyboard reaches the content and the filter", async () => {
  const page = await site.openWith([gather]);
  await visit(page, "view=resources&from=09:00");
  await page.getByRole("link", { name: "Event", exact: true }).click();
  await page.waitForURL(/kind=Event.*from=09:00/);
  await page.locator("#range").waitFor();
  await page.locator("#resources .text-field").waitFor();
  await page.getByRole("button", { name: "Skip to the content" }).press("Enter");
  assert.equal(await page.evaluate(() => document.activeElement.id), "start");
  await page.keyboard.press("/");
  assert.equal(await page.evaluate(() => document.activeElement.placeholder), "Filter");
});
