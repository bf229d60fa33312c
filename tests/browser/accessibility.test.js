import assert from "node:assert/strict";
import { after, test } from "node:test";
import { sees, startSite, violations, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const LOG = "must-gather/namespaces/openshift-machine-api/pods/machine-api-controllers-6d9c8b7f54-q8m2v/machine-controller/machine-controller/logs/current.log";
const VIEWS = [
  "verdict", "hosts&host=demo-worker-7xk2p", "timeline&start=2025-03-10 00:00&end=2025-03-10 10:00", "logs", `file&path=${LOG}&line=5&text=lookup`,
  "search&text=host", "resources", "resources&kind=Pod", "object&kind=Node&name=demo-master-0", "events", "alerts", "etcd", "machineconfigs",
  "machineconfigs&name=rendered-worker-1a2b&with=rendered-worker-3c4d", "certificates", "configuration",
  "nodes", "node&name=demo-master-0", "network", "api", "workloads", "update", "changes", "change&object=MachineConfigPool/worker&time=2025-03-10T00:10:00Z",
  "notes", "events&each=1", `verdict&panel=${encodeURIComponent(`#view=file&path=${LOG}&line=5`)}`,
  `hosts&panel=${encodeURIComponent("#view=object&kind=Node&name=demo-master-0")}`,
  "files", "input", "packs", "share", "share&format=link", "share&format=markdown",
  "why", "why&ask=login", "why&ask=node/demo-master-0", "review", "manual", "manual&doc=why",
];

for (const options of [{ colorScheme: "light" }, { colorScheme: "dark" }, { viewport: { width: 390, height: 800 } }]) {
  test(`no view has a serious violation or scrolls sideways: ${JSON.stringify(options)}`, async () => {
    const page = await site.openWith([gather], options);
    await page.getByRole("button", { name: "Pin finding" }).first().click();
    page.on("dialog", (dialog) => dialog.accept());
    const found = [];
    const check = async (name) => found.push(...(await violations(page)).map((violation) => `${name}: ${violation}`));
    for (const view of VIEWS) {
      await visit(page, `view=${view}`);
      if (view.startsWith("search")) await sees(page, "#search", "Done");
      await check(view);
    }
    for (const key of ["?", "ControlOrMeta+k"]) {
      await page.keyboard.press(key);
      await check(key);
      await page.keyboard.press("Escape");
    }
    await page.locator("header > .actions > button", { hasText: "Close" }).click();
    await check("welcome");
    assert.deepEqual(found, []);
  });
}
