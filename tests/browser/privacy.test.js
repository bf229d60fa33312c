import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { after, test } from "node:test";
import { ROOT, drop, engineOf, listen, sees, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const SINGLE_FILE = pathToFileURL(join(ROOT, "dist/mustsee.html")).href;
const FILES = ["", ...readdirSync(join(ROOT, "dist"))];
const cached = (page) => page.evaluate(async () => {
  const requests = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
  return requests.flat().map((request) => request.url);
});

test("only the site's own files are asked for or stored, and no request has a body or a query", async () => {
  const page = await site.openWith([gather]);
  await page.evaluate(() => navigator.serviceWorker.ready);
  for (const view of ["search&text=demo", "resources&kind=Node", "share"]) await visit(page, `view=${view}`);
  const isOwn = (url) => FILES.some((name) => url === site.url + name);
  const sent = page.seenRequests.filter((request) => !request.url().startsWith("blob:"));
  assert.ok(sent.length >= 5);
  assert.deepEqual(sent.filter((request) => !isOwn(request.url()) || request.method() !== "GET" || request.postData()).map((request) => request.url()), []);
  assert.deepEqual(site.server.requests.filter((request) => !isOwn(site.server.origin + request.url) || JSON.stringify(request.headers).includes("demo")), []);
  assert.ok((await cached(page)).length === 5 && (await cached(page)).every(isOwn));
  const stored = async () => [localStorage.length, sessionStorage.length, (await indexedDB.databases()).length, document.cookie];
  assert.deepEqual(await page.evaluate(stored), [0, 0, 0, ""]);
});

test("a second origin is blocked from the page and from every worker", async () => {
  const other = await listen((_, response) => response.writeHead(200, { "access-control-allow-origin": "*" }).end());
  after(() => other.stop());
  const reaches = (url) => fetch(url).then(() => true, () => false);
  for (const at of [site.url, SINGLE_FILE]) {
    const page = await site.openWith([gather], { at });
    for (const place of [page, await engineOf(page), ...page.workers()]) assert.equal(await place.evaluate(reaches, other.origin), false);
    await page.evaluate((url) => new Promise((failed) => Object.assign(new Image(), { onerror: () => failed(), src: url })), other.origin);
  }
  assert.equal(other.requests.length, 0);
  // Without the policy, the same call gets through.
  assert.ok(await (await site.open({ bypassCSP: true, serviceWorkers: "block" })).evaluate(reaches, other.origin));
});

test("the single file works from disk, and opens a pasted link", async () => {
  const page = await site.openWith([gather], { at: SINGLE_FILE });
  await visit(page, "view=share&format=link");
  const link = await page.locator("#exported").textContent();
  assert.ok(!link.includes(ROOT));
  const receiver = await site.open({ at: SINGLE_FILE });
  await receiver.evaluate((text) => navigator.clipboard.writeText(text), link);
  await receiver.keyboard.press("ControlOrMeta+V");
  await sees(receiver, "#verdict", "DNS cannot resolve");
  assert.deepEqual(page.seenRequests.map((request) => request.url()).filter((url) => !url.startsWith("blob:")), [SINGLE_FILE]);
});

test("a new release replaces page and worker together, and works without a network after one visit", async () => {
  const page = await site.open();
  await page.evaluate(() => navigator.serviceWorker.ready);
  const [read, release] = [site.read, FILES.find((name) => name.endsWith("-page.js")).split("-")[0]];
  site.read = async (name) => {
    const body = await read(name.replace("next-", `${release}-`));
    return name.endsWith(".wasm") ? body : body.toString().replaceAll(release, "next");
  };
  await page.reload();
  await page.evaluate(async () => (await navigator.serviceWorker.ready).update());
  for (let tries = 0; (await cached(page)).some((url) => url.includes(release)); tries++) {
    assert.ok(tries < 300);
    await page.waitForTimeout(100);
  }
  site.server.stop();
  page.seenRequests.length = 0;
  await page.reload();
  await page.locator("input[type=file]").waitFor({ state: "attached" });
  await drop(page, [gather]);
  await sees(page, "#verdict", "DNS cannot resolve");
  const urls = page.seenRequests.map((request) => request.url());
  assert.ok(urls.some((url) => url.endsWith("next-worker.wasm")) && !urls.some((url) => url.includes(release)));
});
