import assert from "node:assert/strict";
import { after, test } from "node:test";
import { sees, stall, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const tab = (page, name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name, exact: true }).click();

test("from a root cause to its log line, and on through the log", async () => {
  const page = await site.openWith([gather]);
  const quote = await page.locator(".cause .panes > div > .quote pre").first().textContent();
  await page.locator(".cause .panes > div > .quote figcaption a").first().click();
  await page.getByRole("link", { name: "Open in full" }).click();
  await sees(page, ".selected-line", quote);
  await sees(page, ".line[aria-selected=true]", quote.split("] ")[1]);
  await page.getByLabel("Regex").check();
  await page.getByLabel("Filter lines").fill("(");
  await sees(page, ".field [role=alert]", "unclosed group");
  await page.getByLabel("Filter lines").fill("b4nq9|m8zt5");
  await sees(page, "#file h2", "10 lines");
  await page.getByLabel("Fold repeats").check();
  await sees(page, ".line", "10 ×");
  await page.goBack();
  await sees(page, "#file h2", "10 lines");
});

test("why a CSR is Pending, by keyboard alone", async () => {
  const page = await site.openWith([gather]);
  const name = await page.locator("#hosts .box.bad b", { hasText: "csr-" }).first().textContent();
  await page.keyboard.press("?");
  await sees(page, "dialog[open]", "Go to any object");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
  await sees(page, "#object", "system:node:demo-worker-");
  for (let presses = 0; (await page.evaluate(() => document.activeElement.textContent)) !== "Its host"; presses++) {
    assert.ok(presses < 60);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await sees(page, ".checks li:has([aria-label=failed])", "no Machine has that InternalDNS address");
  await sees(page, ".story", "The approver refused");
});

test("the operator that failed first, and the events of that minute", async () => {
  const page = await site.openWith([gather]);
  await tab(page, "Timeline");
  await page.getByRole("link", { name: "First failure" }).click();
  const first = page.locator(".row:has(a.first)").first();
  await sees(first, ".name", "ingress");
  await first.locator("a.first").click();
  await sees(page, "#moment", "FailedScheduling");
  await page.getByRole("link", { name: "All time" }).click();
  await page.evaluate(() => scrollTo(0, 0));
  const area = await page.locator(".axis .track").boundingBox();
  await page.mouse.move(area.x + area.width * 0.85, area.y + 10);
  await page.mouse.down();
  await page.mouse.move(area.x + area.width * 0.999, area.y + 10, { steps: 3 });
  await page.mouse.up();
  await sees(page, "#moment", "no such host");
  const dragged = page.url();
  await page.locator(".timeline").press("+");
  await page.waitForURL((url) => url.href !== dragged);
});

test("a string in a rotated log, whose credential is masked until asked for", async () => {
  const page = await site.openWith([gather]);
  await tab(page, "Search");
  await page.getByLabel("Search for").fill("connected to vcenter");
  await page.keyboard.press("Enter");
  await sees(page, "#search", "Done: 1 line in 1 file");
  await sees(page, ".hits", "/rotated/");
  await page.locator(".hit").click();
  await page.getByRole("link", { name: "Open in full" }).click();
  await sees(page, ".selected-line", "password=[redacted]");
  assert.ok(!(await page.content()).includes("example-only"));
  await page.getByRole("button", { name: "Reveal credentials" }).click();
  await sees(page, ".selected-line", "password=example-only");
});

test("a custom resource is listed with its CRD's columns", async () => {
  const page = await site.openWith([gather]);
  await tab(page, "Resources");
  await page.getByRole("link", { name: "Tape", exact: true }).click();
  await sees(page, "#resources tr", "weeklyB7");
  await page.getByRole("link", { name: "weekly" }).click();
  await sees(page, "#object pre", "shelf: B7");
});

test("two rendered MachineConfigs are compared", async () => {
  const page = await site.openWith([gather]);
  await tab(page, "Hosts");
  await page.locator("nav.siblings").getByRole("link", { name: "MachineConfigs" }).click();
  await page.getByLabel("Show").selectOption("rendered-worker-1a2b");
  await sees(page, "summary", "/etc/chrony.conf");
  await page.getByLabel("Compare with").selectOption("rendered-worker-3c4d");
  await sees(page, ".added", "time.example.com");
  assert.deepEqual(await page.locator(".removed").allTextContents(), ["-server pool.example.com iburst\n"]);
});

test("a search streams through a large gather, and can be cancelled", async () => {
  const page = await site.openWith([site.synthesize("large.tar.gz", "gather", 120)]);
  await visit(page, "view=search&text=in line 77$&regex=1");
  await sees(page, "#search", "Done: 60 lines in 60 files");
  await stall(page);
  await visit(page, "view=search&text=other");
  await page.getByRole("button", { name: "Cancel" }).click();
  await sees(page, "#search", "Cancelled");
  await page.close();
});

test("a log too tall for a browser scrolls by wheel, bar and keys", async () => {
  const page = await site.openWith([site.synthesize("log.tar.gz", "log", 50)]);
  await visit(page, "view=logs&text=app0");
  await page.getByRole("link", { name: "app0", exact: true }).click();
  await sees(page, ".line", /in line 1$/);
  await page.locator(".lines").hover();
  await page.mouse.wheel(0, 190);
  await sees(page, ".line:first-child", /in line 11$/);
  const total = Number((await page.locator("#file h2 span").first().textContent()).split(" ")[0]);
  await page.locator(".lines").evaluate((list) => (list.scrollTop = (list.scrollHeight - list.clientHeight) / 2));
  await sees(page, ".line", new RegExp(`in line ${Math.round(total / 2)}$`));
  await page.locator(".lines").press("End");
  await sees(page, ".selected-line", `in line ${total}`);
  assert.ok(total > 6_000_000 / 19 && (await page.locator(".line").count()) <= 80);
});
