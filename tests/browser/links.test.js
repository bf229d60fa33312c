// What becomes of a link on its way, and of the page that opens it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { MUSTSEE, drop, otherCluster, paste, sees, startSite } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const CAUSE = "DNS cannot resolve";
const FINDING = "vm-name-unresolved-1";

/** What the command line prints. It exits 1 when it finds a fault. */
function mustsee(...words) {
  try {
    return execFileSync(MUSTSEE, ["--site", site.url, ...words], { encoding: "utf8" }).trim();
  } catch (error) {
    return error.stdout.trim();
  }
}
const link = mustsee("--format", "short-link", "--finding", FINDING, gather);

async function copiedLink(page) {
  await page.getByRole("button", { name: "Copy link" }).click();
  await sees(page, ".toast", "Copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

test("another cluster on a link is warned of, and its own gather is not, even under stand-ins", async () => {
  const page = await site.open({ at: link });
  await sees(page, "#verdict", CAUSE);
  await drop(page, [site.write("other.json", otherCluster())]);
  await sees(page, ".mismatch", "another cluster than the one that was shared");
  for (const at of [link, mustsee("--format", "link", "--anonymise", gather)]) {
    const receiver = await site.open({ at });
    await sees(receiver, "#verdict", CAUSE);
    await drop(receiver, [gather]);
    await receiver.locator("figcaption a:visible").first().waitFor();
    assert.equal(await receiver.locator(".mismatch").count(), 0);
  }
});

test("Back and Forward keep a gather that was dropped on a link, and pasting the link opens it again", async () => {
  const page = await site.open({ at: link });
  await sees(page, "#verdict", CAUSE);
  await drop(page, [gather]);
  await sees(page, "nav", "Logs");
  await page.goBack();
  await page.goForward();
  await page.getByRole("link", { name: "Health", exact: true }).click();
  await sees(page, "#alerts", "Watchdog");
  await paste(page, link);
  await sees(page, ".banner", "shared summary");
  await page.getByRole("button", { name: "Back to them" }).click();
  await sees(page, "nav", "Logs");
});

test("a link that is cut off before its summary gets a message", async () => {
  await sees(await site.open({ at: `${site.url}#share=` }), "[role=alert]", "link is damaged");
});

test("a link that is passed on keeps its finding, and not the page's query", async () => {
  const page = await site.open({ at: link.replace("#", "?case=private#") });
  await sees(page, ".cause.pointed", CAUSE);
  const passedOn = await copiedLink(page);
  assert.ok(passedOn.startsWith(`${site.url}#share=`) && passedOn.endsWith(`&finding=${FINDING}`), passedOn);
});

test("a link that lists some hosts counts them all", async () => {
  const rows = Array.from({ length: 900 }, (_, number) => `w${(number * 7919) ** 2} Ready worker 5d v1.27.0\n`);
  const nodes = site.write("nodes.txt", `NAME STATUS ROLES AGE VERSION\n${rows.join("")}`);
  await sees(await site.open({ at: mustsee("--format", "short-link", nodes) }), "#hosts h2", "12 of 900 hosts");
});

test("a link opens when mail has wrapped it, or a sentence has ended on it", async () => {
  const [address, fragment] = link.split("#");
  for (const text of [link.match(/.{1,76}/g).join("\n"), `${link}.`, `"${link}"`]) {
    const page = await site.open();
    await paste(page, text);
    await sees(page, ".cause.pointed", CAUSE);
  }
  await sees(await site.open({ at: `${address}#${fragment.match(/.{1,76}/g).join("%20")};` }), ".cause.pointed", CAUSE);
});

test("a packed saved report, and a link in a file, open as what they are", async () => {
  const saved = site.write("r.json.gz", gzipSync(mustsee("--json", gather)));
  for (const [file, what] of [[saved, "saved report"], [site.write("link.txt", link), "shared summary"]]) {
    const page = await site.openWith([file]);
    await sees(page, ".banner", what);
    await sees(page, "#verdict", CAUSE);
  }
});
