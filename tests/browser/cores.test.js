// The page with any number of helpers, and on a long read.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { drop, sees, startSite, violations, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const large = site.synthesize("large.tar.gz", "gather", 40);

async function pageWithCores(cores) {
  const page = await site.open();
  await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
  await page.reload();
  await page.locator("input[type=file]").waitFor({ state: "attached" });
  return page;
}

test("one, two and eight cores show the same verdict, pods and hits, also of a download that was cut", async () => {
  const bytes = readFileSync(large);
  for (const file of [large, site.write("cut.tar.gz", bytes.subarray(0, bytes.length - 3000))]) {
    const seen = [];
    for (const [cores, workers] of [[1, 1], [2, 2], [8, 6]]) {
      const page = await pageWithCores(cores);
      await drop(page, [file]);
      const verdict = await page.locator("#verdict").textContent();
      assert.equal(page.workers().length, workers);
      await visit(page, "view=resources&kind=Pod&page=17");
      const pods = await page.locator("#resources table").textContent();
      await visit(page, "view=search&text=in line 77$&regex=1");
      await sees(page, "#search", "Done: 20 lines in 20 files");
      seen.push([verdict, pods, await page.locator("#search").textContent()]);
      await page.context().close();
    }
    assert.deepEqual(seen.slice(1), [seen[0], seen[0]]);
  }
});

test("a helper that dies is reported, and does not leave the page waiting", async () => {
  const page = await pageWithCores(2);
  await drop(page, [large]);
  await page.locator("#verdict").waitFor();
  const names = await Promise.all(page.workers().map((worker) => worker.evaluate("name")));
  await page.workers()[names.indexOf("helper")].evaluate("setTimeout(() => { throw new Error('out of memory') })");
  await sees(page, "[role=alert]", "engine stopped");
});

test("a long read shows a provisional verdict, which Cancel takes away", async () => {
  const page = await site.open();
  await drop(page, [site.write("long.tar.gz", Buffer.concat(Array(150).fill(readFileSync(large))))]);
  await sees(page, "#provisional", "DNS cannot resolve");
  await sees(page, "#provisional", "VSphere");
  await sees(page, "#provisional", "Provisional, from the first");
  await sees(page, ".reading", "long.tar.gz");
  assert.equal(await page.locator("#verdict").count(), 0);
  assert.deepEqual(await violations(page), []);
  await page.getByRole("button", { name: "Cancel" }).click();
  await sees(page, ".target", "Drop a must-gather");
  assert.equal(await page.locator("#provisional").count(), 0);
});
