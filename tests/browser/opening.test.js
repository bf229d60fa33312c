// Several inputs, one after another: none is lost, mixed up or given to the wrong cluster.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, drop, otherCluster, paste, sees, stall, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const other = site.write("other.json", otherCluster());
const packText = readFileSync(join(ROOT, "tests/frozen/pack-1.toml"), "utf8");
const pack = site.write("racks.toml", packText);
const CAUSE = "DNS cannot resolve";
const nodeTable = (status) => `NAME STATUS ROLES AGE VERSION\nw1 ${status} worker 5d v1.27.0\n`;
const degraded = (name) => `${name} 4.14.9 True False True 9d the ${name} tape is upside down\n`;
const verdictOf = (page) => page.locator("#verdict").textContent();

async function openBothOnOther() {
  const page = await site.openWith([gather, other]);
  await page.locator(".picker select").selectOption("2");
  await sees(page, "#verdict .facts", "4.9.1");
  await sees(page, ".picker", "The other: 1 root cause found");
  return page;
}

test("a newer paste wins, and each quote opens its own paste", async () => {
  const page = await site.open();
  await paste(page, nodeTable("NotReady") + "$ oc get co\n" + degraded("dns"));
  await sees(page, "#verdict", "0 of 1 Node is Ready");
  await paste(page, nodeTable("Ready"));
  await sees(page, "#verdict", "1 of 1 Node is Ready");
  await page.locator("figcaption a:visible").first().click();
  await sees(page, "#panel .quoted", "dns tape");
});

test("a quote opens its own file of two with one name", async () => {
  const [a, b] = ["dns", "etcd"].map((name) => {
    mkdirSync(join(site.folder, name));
    return site.write(`${name}/out.txt`, degraded(name));
  });
  const page = await site.openWith([a]);
  await drop(page, [b]);
  await sees(page, "#verdict", "etcd tape");
  await page.getByRole("link", { name: "out.txt:1" }).click();
  await sees(page, "#panel .quoted", "dns tape");
});

test("a paste works while the picker has focus, and stays with its cluster after a pack and after Cancel", async () => {
  const page = await openBothOnOther();
  await page.locator(".picker select").focus();
  await paste(page, degraded("storage"));
  await sees(page, "#verdict", "storage tape");
  const staysWithOther = async () => {
    await visit(page, "view=files");
    await sees(page, "main", "pasted text");
    await visit(page, "view=verdict");
    assert.match(await verdictOf(page), /4\.9\.1.*storage tape/s);
  };
  await drop(page, [pack]);
  await sees(page, "#packs", "rack team");
  await staysWithOther();
  await stall(page);
  await drop(page, [gather]);
  await page.getByRole("button", { name: "Cancel" }).click();
  await staysWithOther();
});

test("a pack that is dropped during a read, valid or not, does not discard the gather", async () => {
  for (const [file, selector, text] of [
    [pack, "#packs", "rack team"],
    [site.write("bad.toml", packText.replace("unless", "except")), "[role=alert]", "no valid signature pack"],
  ]) {
    const page = await site.open();
    await stall(page);
    await drop(page, [gather]);
    await sees(page, ".reading", "Reading");
    await drop(page, [file]);
    await sees(page, "#verdict", CAUSE);
    await visit(page, "view=packs");
    await sees(page, selector, text);
  }
});

test("a second tab leaves the packs that the first remembered", async () => {
  const first = await site.open();
  const second = await first.context().newPage();
  await second.goto(site.url);
  await sees(second, ".welcome", "Drop a must-gather");
  for (const [page, file] of [[first, pack], [second, site.write("shelves.toml", packText.replace("rack team", "shelf team"))]]) {
    await page.bringToFront();
    await drop(page, [file]);
    await page.getByLabel("Remember in this browser").check();
  }
  await first.reload();
  await sees(first, "#packs", "rack team");
  await sees(first, "#packs", "shelf team");
});

test("a foreign paste is kept apart, and its removal can be undone", async () => {
  const page = await site.openWith([gather]);
  const before = await verdictOf(page);
  await paste(page, "$ oc get machines\nNAME PHASE TYPE REGION ZONE AGE\nfar-master-0 Failed m5 r z 15h\n");
  await sees(page, "#verdict .misfits", "far-master-0");
  await visit(page, "view=input");
  await sees(page, "#input .misfits", "far-master-0");
  await page.getByRole("button", { name: "Remove pasted text" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await sees(page, "#verdict .misfits", "kept apart");
  await visit(page, "view=input");
  await page.getByRole("button", { name: "Join its cluster anyway" }).click();
  await sees(page, "#verdict .misfits", "was read as part of");
  await visit(page, "view=input");
  await page.getByRole("button", { name: "Remove pasted text" }).click();
  await sees(page, ".notice", "Removed pasted text");
  await sees(page, "#verdict", CAUSE);
  assert.equal(await verdictOf(page), before);
  await visit(page, "view=input");
  await sees(page, "#input", "To check certificates");
  await page.getByRole("button", { name: "Remove" }).click();
  await sees(page, ".welcome", "Drop a must-gather");
  assert.equal(await page.locator(".banner").count(), 0);
});

test("no filter works unseen after a switch of cluster", async () => {
  const page = await site.openWith([gather, other]);
  await visit(page, "view=hosts");
  await page.getByLabel("MachineSet").selectOption({ index: 1 });
  await page.waitForURL(/set=/);
  const set = await page.getByLabel("MachineSet").inputValue();
  await page.locator(".picker select").selectOption("2");
  await sees(page, "#hosts .lane", "far-0");
  await page.goBack();
  await sees(page, "#hosts", "No host matches");
  assert.equal(await page.getByLabel("MachineSet").inputValue(), set);
});

test("hosts of unknown role are not hidden from Role=worker", async () => {
  const page = await site.open();
  await paste(page, "NAME AGE SIGNERNAME REQUESTOR CONDITION\ncsr-abcde 20m kubernetes.io/kubelet-serving system:node:w7 Pending\n");
  await sees(page, "#hosts", "1 host");
  await visit(page, "view=hosts&role=worker");
  await sees(page, "#hosts", "The role of 1 host is unknown");
  assert.equal(await page.locator("#hosts .lane").count(), 1);
});

test("without an engine, a drop brings the error back", async (context) => {
  const read = site.read;
  context.mock.method(site, "read", (name) => (name.endsWith("worker.wasm") ? Promise.reject(new Error(name)) : read(name)));
  const page = await site.open();
  await page.getByRole("button", { name: "Dismiss" }).click();
  await drop(page, [gather]);
  await sees(page, "[role=alert]", "engine could not be loaded");
  assert.equal(await page.locator(".reading").count(), 0);
});

test("a folder that is dropped on the single file is read, or the picker is advised", async () => {
  execFileSync("tar", ["-xzf", gather, "-C", site.folder]);
  const page = await site.open({ at: pathToFileURL(join(ROOT, "dist/mustsee.html")).href });
  await drop(page, [join(site.folder, "must-gather")]);
  await sees(page, "#verdict, [role=alert]", /DNS cannot resolve|Choose a folder/);
});
