// Serves dist/ under a sub-path, as GitHub Pages does, and opens it in Chromium.
import { execFileSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const MUSTSEE = process.env.MUSTSEE ?? join(ROOT, "target/release/mustsee");
const BASE = "/team/mustsee/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-first-run"];

/** A server on loopback that records the requests that it gets. */
export async function listen(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return { requests, origin: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() };
}

export async function startSite() {
  const folder = mkdtempSync(join(tmpdir(), "mustsee-"));
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: QUIET });
  const site = {
    /** Tests replace this to stand for another release. */
    read: (name) => readFile(join(ROOT, "dist", name)),
    server: await listen(async (request, response) => {
      const path = new URL(request.url, "http://localhost").pathname;
      const name = path.startsWith(BASE) ? path.slice(BASE.length) || "index.html" : "missing";
      const body = await site.read(name).catch(() => null);
      response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
    }),
    folder,
    /** A page in a browser that has seen nothing. It records its requests and uncaught errors. Its window is `settle` ms old. */
    async open({ at = site.url, settle = 0, ...options } = {}) {
      const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
      const page = Object.assign(await context.newPage(), { seenRequests: [], seenErrors: [] });
      context.on("request", (request) => page.seenRequests.push(request));
      page.on("pageerror", (error) => page.seenErrors.push(error));
      await page.waitForTimeout(settle);
      await page.goto(at);
      await page.locator("input[type=file]").waitFor({ state: "attached" });
      return page;
    },
    /** A page that shows the verdict on these files. */
    async openWith(paths, options) {
      const page = await site.open(options);
      await drop(page, paths);
      await page.locator("#verdict").waitFor({ timeout: 600_000 });
      return page;
    },
    write(name, content) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
    /** A file from `examples/synthesize.rs`. */
    synthesize(name, ...words) {
      const file = openSync(join(folder, name), "w");
      execFileSync(join(ROOT, "target/release/examples/synthesize"), words.map(String), { stdio: ["ignore", file, "inherit"] });
      closeSync(file);
      return join(folder, name);
    },
    async stop() {
      await browser.close();
      site.server.stop();
      rmSync(folder, { recursive: true });
    },
  };
  site.url = site.server.origin + BASE;
  return site;
}

/** Drops files from disk as the operating system would, folders included. */
export async function drop(page, paths) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 20, y: 300, data: { items: [], files: paths, dragOperationsMask: 1 } });
  }
}

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** A List that stands for a cluster other than the example, and has no time. */
export function otherCluster() {
  const version = {
    apiVersion: "config.openshift.io/v1",
    kind: "ClusterVersion",
    metadata: { name: "version" },
    spec: { clusterID: "11111111-0000-4000-8000-000000000000" },
    status: { desired: { version: "4.9.1" } },
  };
  const node = { apiVersion: "v1", kind: "Node", metadata: { name: "far-0" }, status: { conditions: [{ type: "Ready", status: "True" }] } };
  return JSON.stringify({ kind: "List", items: [version, node] }, null, 2);
}

/** The worker that runs the engine now. The others only help it. */
export async function engineOf(page) {
  for (;;) {
    for (const worker of page.workers().toReversed()) {
      const name = await Promise.race([worker.evaluate("name").catch(() => ""), page.waitForTimeout(1000)]);
      if (name === "engine") return worker;
    }
    await page.waitForTimeout(50);
  }
}

/** A worker that is busy for good stands for a very long read. */
export async function stall(page) {
  (await engineOf(page)).evaluate("for (;;);").catch(() => {});
}

/** Waits until `selector` shows `text`. */
export const sees = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** Goes to a view, and waits until it has loaded. */
export async function visit(page, fragment) {
  await page.evaluate((hash) => new Promise((done) => {
    location.hash = hash;
    requestAnimationFrame(() => setTimeout(done));
  }), fragment);
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached", timeout: 600_000 });
}

/** What axe-core finds serious, and whether the page scrolls sideways. */
export async function violations(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const found = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = found.violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const isTooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  return [...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`), ...(isTooWide ? ["too wide"] : [])];
}
