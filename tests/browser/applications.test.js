import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { drop, ROOT, sees, startSite, visit } from "./site.js";

const site = await startSite();
after(() => site.stop());

const list = (items) => JSON.stringify({ apiVersion: "v1", kind: "List", items });
const route = (spec) => ({ apiVersion: "route.openshift.io/v1", kind: "Route", metadata: { namespace: "shop", name: "cart" }, spec });

/** As `kubectl cluster-info dump` prints it. */
function dump() {
  const listOf = (kind, apiVersion, items) => `${JSON.stringify({ kind: `${kind}List`, apiVersion, items }, null, 4)}\n`;
  const refused = (namespace) => ({
    metadata: { namespace, name: "cart" },
    status: { conditions: [{ type: "ReplicaFailure", status: "True", message: `exceeded quota: of-${namespace}` }] },
  });
  const node = { metadata: { name: "a" }, status: { conditions: [{ type: "Ready", status: "True" }] } };
  return listOf("Node", "v1", [node]) + listOf("Deployment", "apps/v1", ["bank", "shop"].map(refused));
}

test("the picker narrows the verdict, Back widens it, and Workloads draws the chain", async () => {
  const page = await site.openWith([site.write("dump.txt", dump())]);
  await sees(page, "#verdict h1", "2 root causes");
  await page.locator(".narrowing select").selectOption("shop");
  await sees(page, "#verdict h1", "1 root cause found (only in shop;");
  await page.goBack();
  await sees(page, "#verdict h1", /^2 root causes found$/);
  await visit(page, "view=workloads");
  await sees(page, ".stops .bad", "cart");
  assert.equal(await page.locator(".stops").count(), 2);
});

test("a rule over objects finds its object, and one that costs too much says so", async () => {
  const nested = 'when = "object.spec.a.all(x, object.spec.a.all(y, object.spec.a.all(z, x == y || z >= 0)))"';
  const costly = `\n[[object]]\nname = "costly"\nkind = "Route.route.openshift.io"\ntitle = "Costly"\n${nested}\n`;
  const pack = readFileSync(join(ROOT, "tests/frozen/pack-2.toml"), "utf8") + costly;
  const routes = list([route({ host: "cart.example.com", a: Array.from({ length: 5000 }, (_, index) => index) })]);
  const page = await site.open();
  await drop(page, [site.write("team.toml", pack), site.write("routes.json", routes)]);
  await sees(page, "#verdict", "serves cart.example.com without TLS");
  await sees(page, "#verdict", "The rule costly could not judge every object");
});
