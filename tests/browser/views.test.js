import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { after, test } from "node:test";
import { sees, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");

test("Back and Forward return to where a list was left", async () => {
  const page = await site.openWith([site.synthesize("crowd.tar.gz", "crowd", 5)]);
  await visit(page, "view=resources&kind=Pod");
  const pod = page.locator("#resources tbody tr").nth(120).locator("a").first();
  await pod.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  assert.ok(top > 2000);
  const height = async () => (await pod.boundingBox()).y;
  const before = await height();
  // A click by the mouse might scroll once more.
  await pod.dispatchEvent("click");
  await sees(page, "#panel #object", "YAML");
  assert.ok(Math.abs((await height()) - before) < 400, "the row that was chosen stays in sight");
  const besidePanel = await page.evaluate(() => scrollY);
  await page.getByRole("link", { name: "Open in full" }).dispatchEvent("click");
  await sees(page, "main #object", "YAML");
  assert.equal(await page.evaluate(() => scrollY), 0);
  const isBack = async (place) => {
    await sees(page, "#resources", "1 to 200 of");
    await page.waitForFunction((wanted) => Math.abs(scrollY - wanted) < 2, place);
  };
  await page.goBack();
  await isBack(besidePanel);
  await visit(page, "view=events");
  await page.goBack();
  await isBack(besidePanel);
  await page.goBack();
  await isBack(top);
  await page.goBack();
  await page.locator("#verdict").waitFor();
  await page.goForward();
  await isBack(top);
});

test("Go to puts a kind before the views that only hold its letters", async () => {
  const page = await site.openWith([gather]);
  const goTo = async (typed, address) => {
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("combobox", { name: "An object, a file" }).fill(typed);
    await page.keyboard.press("Enter");
    await page.waitForURL(address);
    await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  };
  await goTo("co", /kind=ClusterOperator/);
  await goTo("mc", /kind=MachineConfig\./);
  await goTo("machineconfigs", /#view=machineconfigs$/);
  await goTo("timel", /#view=timeline$/);
});

test("the labels of merged logs tell their pods apart, and are not cut off", async () => {
  const logs = ["bbbbb", "ccccc"].map((pod, second) => site.write(
    `openshift-apiserver_apiserver-6686b7d765-${pod}_openshift-apiserver.log`,
    `2025-03-10T09:00:0${second}Z I0310 09:00:0${second}.000000 1 a.go:1] started\n`,
  ));
  const page = await site.openWith([gather, ...logs]);
  await visit(page, "view=logs&text=6686b7d765");
  for (const picked of ["Open 1 log merged", "Open 2 logs merged"]) {
    await page.getByRole("link", { name: "Add", exact: true }).first().click();
    await sees(page, "#logs", picked);
  }
  await page.getByRole("link", { name: "Open 2 logs merged" }).click();
  await sees(page, ".line .source", "ccccc");
  const labels = page.locator(".line .source");
  assert.deepEqual(await labels.allTextContents(), ["bbbbb", "ccccc"]);
  assert.ok(await labels.evaluateAll((all) => all.every((label) => label.scrollWidth <= label.clientWidth)));
});

test("an alert opens with its labels and annotations", async () => {
  const page = await site.openWith([gather]);
  await visit(page, "view=alerts");
  await page.getByRole("link", { name: "MachineWithoutValidNode" }).click();
  await sees(page, "#alerts h2", "MachineWithoutValidNode");
  await sees(page, "#alerts .related", "severity=warning");
  await sees(page, "#alerts tr", "descriptionA Machine has no Node.");
  await page.locator(".trail").getByRole("link", { name: "Alerts" }).click();
  await sees(page, "#alerts tr", "Watchdog");
});

test("views, logs and search say that an archive was moved", async () => {
  const path = site.synthesize("moving.tar.gz", "example");
  const page = await site.openWith([path]);
  renameSync(path, `${path}.moved`);
  const gone = "moving.tar.gz can no longer be read";
  await visit(page, "view=certificates");
  await sees(page, "#certificates", gone);
  await visit(page, "view=search&text=started");
  await sees(page, "#search", gone);
  assert.ok(!(await page.locator("#search").textContent()).includes("Done"));
  await visit(page, "view=logs");
  await page.getByRole("link", { name: "machine-controller", exact: true }).click();
  await sees(page, "#file", gone);
});
