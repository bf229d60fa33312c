// The main path in Firefox and WebKit, through their own WebDriver servers.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { By, Capabilities, Key, until, WebDriver } from "selenium-webdriver";
import http from "selenium-webdriver/http/index.js";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { startSite } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "example");
const PATIENCE_MS = 60_000;
const { FIREFOX, WEBKIT_DRIVER } = process.env;

const BROWSERS = {
  Firefox: {
    command: (port) => ["geckodriver", `--port=${port}`],
    capabilities: { "moz:firefoxOptions": { binary: FIREFOX, args: ["-headless"] } },
  },
  WebKit: {
    skip: !WEBKIT_DRIVER && "WebKitGTK's driver is not installed",
    command: (port) => ["xvfb-run", "--auto-servernum", WEBKIT_DRIVER, `--port=${port}`],
    capabilities: { browserName: "MiniBrowser" },
  },
};

async function start({ command, capabilities }, context) {
  const port = await findFreePort("127.0.0.1");
  const [program, ...words] = command(port);
  const server = spawn(program, words, { stdio: "ignore", detached: true });
  await once(server, "spawn");
  const address = `http://127.0.0.1:${port}`;
  await waitForServer(address, PATIENCE_MS);
  const driver = WebDriver.createSession(new http.Executor(new http.HttpClient(address)), new Capabilities(capabilities));
  context.after(() => driver.quit().finally(() => process.kill(-server.pid)));
  await driver.manage().window().setRect({ width: 1400, height: 900 });
  return driver;
}

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(`${name}: from a file to its cause, a pinned line, a search and a bug report`, { skip: browser.skip }, async (context) => {
    const driver = await start(browser, context);
    const find = (path) => driver.wait(until.elementLocated(By.xpath(path)), PATIENCE_MS, path);
    const sees = (id, text) => find(`//*[@id="${id}"][contains(., "${text}")]`);
    const go = (view) => find(`//nav//a[starts-with(., "${view}")]`).click();
    await driver.get(site.url);
    await find("//input[@type='file']").sendKeys(gather);
    await sees("verdict", "DNS cannot resolve");
    await find("//figcaption/a").click();
    await sees("quoted", "no such host");
    await find("//button[.='Pin line']").click();
    await find("//textarea[@aria-label='Note']").sendKeys("No records");
    await go("Search");
    await find("//*[@id='search']//input").sendKeys("connected to vcenter", Key.ENTER);
    await sees("search", "Done: 1 line in 1 file");
    await find("//a[.='Share…']").click();
    await find("//a[b='Escalate']").click();
    assert.match(await sees("exported", "No records").getText(), /no such host/);
  });
}
