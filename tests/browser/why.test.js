import assert from "node:assert/strict";
import { after, test } from "node:test";
import { sees, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const CAUSE = "DNS cannot resolve";

test("an object has a Why?, whose evidence opens and which can be shared", async () => {
  const page = await site.openWith([gather]);
  await visit(page, "view=object&kind=ClusterOperator&name=ingress");
  await page.locator("#object").getByRole("link", { name: "Why?" }).click();
  await sees(page, "#why .cause h2", CAUSE);
  await page.locator("#why figcaption a:visible").first().click();
  await sees(page, "#panel .quoted", "no such host");
  await page.getByRole("link", { name: "Share…" }).click();
  await page.getByRole("link", { name: "Hand over" }).click();
  await sees(page, "#exported", "Question: What happened to ClusterOperator ingress");
});

test("a range of time has a Why?", async () => {
  const page = await site.openWith([gather]);
  await page.getByRole("link", { name: "Show what happened when this began" }).first().click();
  await page.locator("#range").getByRole("link", { name: "Why?" }).click();
  await sees(page, "#why", /What happened from 2025-03-10/);
  await sees(page, "#why .cause h2", CAUSE);
});

test("plain words in Go to walk the request's way, and words that mean nothing are refused", async () => {
  const page = await site.openWith([gather]);
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox", { name: "An object, a file" }).fill("can't log in");
  await page.getByRole("option", { name: /Why/ }).click();
  await sees(page, "#why", "The way of a login");
  await sees(page, "#why tr", /dns\s*fine/);
  await visit(page, "view=why&ask=bananas");
  await sees(page, "#why [role=alert]", "no symptom");
});

test("the verdict counts the review's items, and the review exports", async () => {
  const page = await site.openWith([gather]);
  assert.doesNotMatch(await page.locator("#verdict").textContent(), /update channel/);
  await page.locator("#verdict a[href='#view=review']").click();
  await sees(page, "#review .cause", "The cluster has no update channel");
  await page.getByRole("link", { name: "Share…" }).click();
  await sees(page, "#exported", /We advise you[^]*no update channel/);
});

test("what is shared from the Update view is its checklist", async () => {
  const page = await site.openWith([gather]);
  await visit(page, "view=update");
  await page.getByRole("link", { name: "Share…" }).click();
  await sees(page, "h2", "Share the checklist");
  await sees(page, "#exported", /before\s+the\s+update\s+to\s+4\./);
});

test("the manual opens without a gather and without a connection, and its links lead to its pages", async () => {
  const page = await site.open();
  await page.context().setOffline(true);
  await page.getByRole("link", { name: "Manual" }).first().click();
  await page.locator("#manual").getByRole("link", { name: "Asking why" }).last().click();
  await sees(page, "#manual h1", "Asking why");
});
