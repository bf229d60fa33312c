import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { drop, sees, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const NOTE = "Asked the owner of demo-master-0, password=hunter22";

/** A page on which the first quote is pinned with a note, and its finding confirmed. */
async function worked() {
  const page = await site.openWith([gather]);
  await page.getByRole("button", { name: "Confirmed" }).first().click();
  await page.locator("figcaption a:visible").first().click();
  await page.getByRole("button", { name: "Pin line" }).click();
  await page.getByLabel("Note", { exact: true }).fill(NOTE);
  await visit(page, "view=notes");
  return page;
}

async function saved(page) {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save the case" }).click();
  return site.write("case.json", readFileSync(await (await download).path()));
}

test("a saved case brings its notes back beside its gather, without the credential", async () => {
  const file = await saved(await worked());
  const page = await site.openWith([gather, file]);
  await visit(page, "view=notes");
  assert.equal(await page.getByLabel("Note", { exact: true }).inputValue(), NOTE.replace("hunter22", "[redacted]"));
  await sees(page, "#notes [aria-pressed=true]", "Confirmed");
  await visit(page, "view=timeline");
  await sees(page, ".timeline .name", "Pins");
});

test("a pin that was removed stays so when a file is added", async () => {
  const page = await site.openWith([gather, await saved(await worked())]);
  await visit(page, "view=notes");
  await page.getByRole("button", { name: "Remove" }).click();
  await drop(page, [site.write("more.log", "E0310 09:59:00.000000 1 a.go:1] one more line\n")]);
  await page.locator("#verdict").waitFor();
  await visit(page, "view=notes");
  await sees(page, "#notes", "Nothing is pinned");
});

test("notes on a lone log stay when its gather is added", async () => {
  const page = await site.openWith([site.write("lone.log", "E0310 09:59:00.000000 1 a.go:1] sync failed: no space left on device\n")]);
  await visit(page, "view=notes");
  await page.getByLabel("The cause in your own words").fill("The disk is full");
  await drop(page, [gather]);
  await sees(page, "#verdict", "DNS cannot resolve");
  await visit(page, "view=notes");
  assert.equal(await page.getByLabel("The cause in your own words").inputValue(), "The disk is full");
});

test("notes travel in a link, with stand-ins", async () => {
  const page = await worked();
  await visit(page, "view=share&format=link");
  await page.getByLabel("Replace host names").check();
  await sees(page, ".preview", "stand-ins");
  const opened = await site.open({ at: await page.locator("#exported").textContent() });
  await sees(opened, "#notes", /Asked the owner of master-host-\d+, password=\[redacted\]/);
});

test("closing asks while notes are unsaved, and nothing is stored", async () => {
  const page = await worked();
  const asked = [];
  page.on("dialog", (dialog) => dialog.dismiss(asked.push(dialog.type())));
  const close = () => page.locator("header > .actions > button", { hasText: "Close" }).click();
  await close();
  await sees(page, "#notes", "not saved");
  const isGuarded = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert.ok(await isGuarded());
  assert.deepEqual(await page.evaluate(async () => [localStorage.length, sessionStorage.length, await indexedDB.databases()]), [0, 0, []]);
  await saved(page);
  await sees(page, "#notes", "Drop a saved case");
  assert.ok(!(await isGuarded()));
  await close();
  await page.getByRole("button", { name: "Try an example" }).waitFor();
  assert.deepEqual(asked, ["confirm"]);
});

test("each of the four ways out has the marks and the notes that belong in it", async () => {
  const page = await worked();
  await page.getByRole("link", { name: "Share…" }).click();
  await sees(page, "#exported", /The cause: DNS[^]*no such host[^]*What to do[^]*What to send next/);
  assert.doesNotMatch(await page.locator("#exported").textContent(), /Asked the owner|mustsee|the input/);
  for (const [way, text] of [
    ["Escalate", /Order of events[^]*Asked the owner[^]*Confirmed cause: DNS/],
    ["Hand over", /Asked the owner[^]*Confirmed cause \[[^]*For it: must-gather/],
    ["Link or save", /#share=1\./],
  ]) {
    await page.getByRole("link", { name: way }).click();
    await sees(page, "#exported", text);
  }
});

test("a pinned line gives a signature", async () => {
  const page = await worked();
  await page.getByRole("link", { name: "Draft a signature" }).click();
  await sees(page, "#draft", /Done: \d+ lines/);
  await drop(page, [site.write("team.toml", await page.locator("#draft pre").textContent())]);
  await sees(page, "#packs", "our team");
});

test("Not the cause brings a second opinion, and Undo the first", async () => {
  const page = await site.openWith([gather]);
  const headline = page.locator("#verdict h1");
  const title = await page.locator(".cause h2").first().innerText();
  const first = await headline.innerText();
  await page.getByRole("button", { name: "Not the cause" }).first().click();
  await sees(page, ".ruled-out", title);
  await page.locator(".cause h2", { hasText: title }).waitFor({ state: "detached" });
  assert.notEqual(await headline.innerText(), first);

  await visit(page, "view=notes");
  await sees(page, ".judged li", title);
  await visit(page, "view=verdict");
  await page.getByRole("button", { name: "Undo" }).click();
  await sees(page, ".cause h2", title);
  assert.equal(await headline.innerText(), first);
});

test("a symptom without a cause lists the causes that are left, each with its test", async () => {
  const node = `kind: Node
apiVersion: v1
metadata: {name: worker-a}
status:
  conditions:
  - {type: Ready, status: Unknown, message: Kubelet stopped posting node status.}
`;
  const page = await site.openWith([site.write("node.yaml", node)]);
  await sees(page, ".alternatives summary", "The cause is one of these (3)");
  await sees(page, ".alternatives li", "systemctl status kubelet crio");
});
