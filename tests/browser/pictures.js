// Takes the pictures in docs/images from the built site: node tests/browser/pictures.js
import { join } from "node:path";
import { ROOT, sees, startSite, visit } from "./site.js";

const site = await startSite();
const page = await site.open({ viewport: { width: 1400, height: 820 } });
const take = (name) => page.mouse.move(0, 0).then(() => page.screenshot({ path: join(ROOT, `docs/images/${name}.png`) }));

await page.getByRole("button", { name: "Try an example" }).click();
await sees(page, "#verdict", "root cause");
await page.getByRole("button", { name: "Copy link" }).hover();
await take("verdict");
await page.locator("figcaption a:visible").first().click();
await sees(page, "#panel .quoted", "no such host");
await take("panel");
await page.getByRole("link", { name: "Open in full" }).click();
await page.getByText("Commonest messages").click();
await sees(page, ".commonest li", "no such host");
await take("log");
for (const [name, view] of [
  ["host", "hosts&host=demo-4fq7k-worker-7xk2p"],
  ["timeline", "timeline&order=first"],
  ["why", "why&ask=login"],
  ["reply", "share"],
  ["diff", "machineconfigs&name=rendered-worker-1a2b&with=rendered-worker-3c4d"],
]) {
  await visit(page, `view=${view}`);
  await take(name);
}
await site.stop();
