import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, drop, sees, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const titles = (page) => page.locator("#verdict .cause h2, #verdict .chain > li summary > span").allTextContents();

test("a link opens in a browser that never saw the gather, and the gather brings it to life", async () => {
  const sender = await site.openWith([gather]);
  await sender.getByRole("button", { name: "Copy link" }).click();
  await sees(sender, ".toast", "Copied");
  const receiver = await site.open({ at: await sender.evaluate(() => navigator.clipboard.readText()) });
  await sees(receiver, ".banner", "not checked against a gather");
  assert.deepEqual(await titles(receiver), await titles(sender));
  assert.equal(await receiver.locator("#hosts .lane").count(), 6);
  assert.ok((await receiver.locator("#timeline .span.unavailable").count()) > 4);
  assert.equal(await receiver.locator("figcaption a").count(), 0);
  await drop(receiver, [gather]);
  await receiver.locator("figcaption a:visible").first().click();
  await sees(receiver, "#panel .quoted", "no such host");
});

test("the preview is what is shared: a short link to one finding, without names", async () => {
  const sender = await site.openWith([gather]);
  await visit(sender, "view=share");
  await sender.getByRole("link", { name: "Link or save" }).click();
  await sender.getByRole("link", { name: "Short link" }).click();
  await sender.getByLabel("Point at").selectOption({ index: 1 });
  await sender.getByLabel("Replace host names").check();
  await sees(sender, ".preview", "worker-host-");
  const link = await sender.locator("#exported").textContent();
  const receiver = await site.open({ at: link });
  await sees(receiver, ".cause.pointed", "DNS cannot resolve");
  await sees(receiver, ".banner", "Left out to fit");
  assert.equal(await receiver.locator("#verdict").textContent(), await sender.locator("#verdict").textContent());
  await visit(sender, "view=verdict");
  await sender.getByRole("button", { name: "Copy link" }).click();
  await sees(await site.open({ at: await sender.evaluate(() => navigator.clipboard.readText()) }), "#verdict", "worker-host-");
  assert.ok(link.length < 2000 && !(await receiver.content()).includes("demo-"));
});

test("the sender's own words are replaced, and the receiver is told of stand-ins", async () => {
  const sender = await site.openWith([gather]);
  assert.equal(await sender.locator(".stand-ins").count(), 0);
  await visit(sender, "view=share&format=link");
  await sender.getByLabel("Replace host names").check();
  await sees(sender, ".preview", "DNS cannot resolve");
  await sender.getByLabel("More words to replace").fill("zebra, RESOLVE");
  await sees(sender, ".preview", "DNS cannot word-2");
  assert.ok(!sender.url().includes("zebra"));
  await visit(sender, "view=verdict");
  await sender.getByRole("button", { name: "Copy link" }).click();
  await sees(sender, ".toast", "Copied");
  const receiver = await site.open({ at: await sender.evaluate(() => navigator.clipboard.readText()) });
  await sees(receiver, "#verdict", "DNS cannot word-2");
  await sees(receiver, ".stand-ins", "commands will not run");
});

test("a saved report and a frozen link open", async () => {
  const page = await site.openWith([gather]);
  const expected = await titles(page);
  await visit(page, "view=share&format=json");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Download" }).click()]);
  const reader = await site.openWith([await download.path()]);
  await sees(reader, ".banner", "saved report");
  assert.deepEqual(await titles(reader), expected);
  const frozenLink = readFileSync(join(ROOT, "tests/frozen/permalink-1.txt"), "utf8");
  await sees(await site.open({ at: `${site.url}#share=${frozenLink}` }), "#verdict", "DNS cannot resolve");
});
