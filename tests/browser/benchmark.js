// Prints mustsee's speed and memory beside baselines from the same run. `scripts/benchmark` starts it.
import { execFileSync, spawnSync } from "node:child_process";
import { linkSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { MUSTSEE, ROOT, drop, sees, startSite, visit } from "./site.js";

const MIB = 1 << 20;
/** Above this packed size, one run is long enough to be steady. */
const LARGE = 500e6;
/** A new window keeps a core busy with the browser's own controls for about a second. A user's window is open already. */
const WINDOW_START_MS = 1500;
const VIEWS = [
  ...["timeline", "changes", "logs", "events", "files", "resources", "hosts", "nodes", "workloads", "machineconfigs"],
  ...["alerts", "etcd", "api", "network", "certificates", "update", "review", "share"],
  ...["login", "routes", "update"].map((symptom) => `why&ask=${symptom}`),
  "why&ask=co/ingress", "why&from=09:55",
  ...["Pod", "ConfigMap", "Secret"].map((kind) => `resources&kind=${kind}`),
  "moment&from=2025-03-10T09:00:00Z&to=2025-03-10T09:10:00Z",
];
const site = await startSite();
process.env.XDG_CACHE_HOME = site.folder;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const ms = (time) => `${time.toFixed(0)} ms`;
const row = (name, ...cells) => console.log(`  ${name.padEnd(34)}${cells.map((cell) => String(cell).padEnd(22)).join("")}`.trimEnd());
const ratio = (time, base, name = "gzip") => `${(time / base).toFixed(2)} × ${name}`;

/** The time in milliseconds, and the peak memory in MiB. */
function run(...command) {
  const isMac = process.platform === "darwin";
  const start = performance.now();
  const memoryFlags = isMac ? ["-l"] : ["-f", "%M maximum resident"];
  const { stderr, status } = spawnSync("time", [...memoryFlags, ...command], { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
  if (status === null || status > 1) throw new Error(`${command.join(" ")}: ${stderr}`);
  return { time: performance.now() - start, memory: Number(/(\d+) +maximum resident/.exec(stderr)[1]) / (isMac ? MIB : 1024) };
}

/** Runs each in turn, `rounds` times over, so that a slow spell of the machine hits them all. */
async function medians(rounds, works) {
  const results = works.map(() => []);
  for (let round = 0; round < rounds; round++) for (const [index, work] of works.entries()) results[index].push(await work());
  return results.map((all) => Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((one) => one[key]))])));
}

function watchStalls() {
  const keepLongest = (list) => (window.stall = Math.max(window.stall ?? 0, ...list.getEntries().map((task) => task.duration)));
  new PerformanceObserver(keepLongest).observe({ type: "longtask" });
}

/** From the drop to the verdict on screen. The drop comes as soon as the page has loaded, or after `wait` ms. */
async function onPage(path, { pack, then, wait = 0 } = {}) {
  const page = await site.open({ settle: WINDOW_START_MS });
  if (pack) await drop(page, [pack]).then(() => sees(page, "#packs", "many"));
  await page.waitForTimeout(wait);
  await page.evaluate(watchStalls);
  await page.evaluate(() => {
    window.timed = new Promise((done) => addEventListener("drop", (event) => {
      const stop = () => done(performance.now() - event.timeStamp);
      const observer = new MutationObserver(() => document.querySelector("#verdict") && requestAnimationFrame(stop));
      observer.observe(document.body, { childList: true, subtree: true });
    }));
  });
  await drop(page, [path]);
  const time = await page.evaluate(() => window.timed);
  const memories = [page.evaluate("page.memory.buffer.byteLength"), ...page.workers().map((worker) => worker.evaluate("engine.memory.buffer.byteLength"))];
  const bytes = (await Promise.all(memories)).reduce((sum, one) => sum + one);
  const verdict = await page.locator("#verdict :is(.cause h2, h1)").allTextContents();
  const more = await then?.(page);
  const stall = await page.evaluate(() => window.stall ?? 0);
  await page.context().close();
  return { time, memory: bytes / MIB, stall, verdict: verdict.join(": "), ...more };
}

/** Opens each view and line 1,000 of large logs from all over the archive, and searches everything. */
async function investigate(page) {
  const timed = async (work) => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  const firsts = {};
  for (const view of VIEWS) firsts[view] = await timed(() => visit(page, `view=${view}`));
  await visit(page, "view=verdict");
  const secondOpinion = await timed(() => page.getByRole("button", { name: "Not the cause" }).first().click().then(() => page.locator(".ruled-out").waitFor()));
  await visit(page, "view=logs&sort=-Size");
  const logs = await page.locator("#logs td:nth-child(3) a").evaluateAll((links) => links.map((link) => link.hash.replace("&runs=all", "")));
  const opens = [];
  for (const hash of logs.filter((hash, index) => index % 13 === 0 && !hash.endsWith(".gz"))) opens.push(await timed(() => visit(page, `${hash}&line=1000`)));
  const searchEnds = () => page.locator("#search", { hasText: "Done" }).waitFor({ timeout: 600_000 });
  const search = (query) => timed(() => visit(page, `view=search&${query}`).then(searchEnds));
  const text = await search("text=no such host");
  await visit(page, "view=input");
  const regex = await search("text=no (such|route to) host&regex=1");
  return { ...firsts, secondOpinion, open: median(opens), slowestOpen: Math.max(...opens), text, regex };
}

const roundsFor = (path) => (statSync(path).size > LARGE ? 1 : statSync(path).size > LARGE / 10 ? 3 : 5);
const isInstalled = (program) => spawnSync(program, ["--version"]).status !== null;

function unpack(path) {
  const folder = mkdtempSync(join(site.folder, "unpacked-"));
  const result = run("tar", "xzf", path, "-C", folder);
  rmSync(folder, { recursive: true });
  return result;
}

/** The time to the verdict. The peers and the variants are left out for the largest inputs. */
async function reading(path, pack) {
  console.log(`\n${basename(path)}, ${(statSync(path).size / 1e6).toFixed(0)} MB packed`);
  const [isSmall, isLarge] = [roundsFor(path) === 5, roundsFor(path) === 1];
  const works = [
    ["gzip -dc", true, () => run("gzip", "-dc", path)],
    ["igzip -dc, the limit", isInstalled("igzip"), () => run("igzip", "-dc", path)],
    ["tar xzf", !isLarge, () => unpack(path)],
    ["camgi --tar", isSmall && spawnSync("camgi", ["--tar", path], { stdio: "ignore" }).status === 0, () => run("camgi", "--tar", path)],
    ["Command line", true, () => run(MUSTSEE, path)],
    ["  on one thread", !isLarge, () => run(MUSTSEE, "--threads", "1", path)],
    ["  with 1,000 more signatures", !isLarge, () => run(MUSTSEE, "--signatures", pack, path)],
    ["Page, dropped at once", true, () => onPage(path)],
    ["  dropped after two seconds", !isLarge, () => onPage(path, { wait: 2000 })],
    ["  with 1,000 more signatures", !isLarge, () => onPage(path, { pack })],
  ].filter(([, isWanted]) => isWanted);
  const results = await medians(roundsFor(path), works.map(([, , work]) => work));
  for (const [index, { time, memory }] of results.entries()) {
    row(works[index][0], ms(time), ratio(time, results[0].time), `${memory.toFixed(0)} MiB`);
  }
  row("Verdict", results.at(-1).verdict);
}

async function looking(path) {
  console.log(`\nLooking into ${basename(path)}`);
  const grepping = () => run("sh", "-c", 'gzip -dc "$0" | grep -ac "no such host" | cat', path);
  const [grep, page] = await medians(roundsFor(path), [grepping, () => onPage(path, { then: investigate })]);
  for (const view of VIEWS) row(`First ${view}`.slice(0, 33), ms(page[view]));
  row("A second opinion", ms(page.secondOpinion));
  row("Opening a line", ms(page.open), `slowest ${ms(page.slowestOpen)}`);
  row("Search for a text", ms(page.text), ratio(page.text, grep.time, "gzip|grep"));
  row("Search for a regex", ms(page.regex), ratio(page.regex, grep.time, "gzip|grep"));
  row("Longest stall of the page", ms(page.stall));
}

/** A first question against the verdict, and later ones against `gzip -dc`. */
async function questions(path) {
  console.log(`\nQuestions to ${basename(path)}`);
  const ask = (question) => () => run(MUSTSEE, ...question.split(" "), "--from", path);
  const afresh = () => run(MUSTSEE, "--clear-index") && ask("get pods -A")();
  const [gzip, verdict, first] = await medians(3, [() => run("gzip", "-dc", path), () => run(MUSTSEE, path), afresh]);
  row("A first get pods -A", ms(first.time), ratio(first.time, verdict.time, "verdict"), `${first.memory.toFixed(0)} MiB`);
  const answer = (...words) => execFileSync(MUSTSEE, [...words, "--from", path], { encoding: "utf8", maxBuffer: 1 << 30 });
  const logs = JSON.parse(answer("show", "logs", "--json")).sections[0].rows.filter((log) => log.Namespace && log.Runs.includes("current"));
  const { Namespace: namespace, "Pod or Node": pod, "Container or unit": container } = logs.at(-1);
  const later = [
    ["get pods -A", "get pods -A"],
    ["get co", "get co"],
    ["get events -A", "get events -A"],
    ["get cm -A", "get cm -A"],
    ["describe a pod", `describe pod ${pod} -n ${namespace}`],
    ["describe a Node", `describe ${answer("get", "nodes", "-o", "name").split("\n")[0]}`],
    ["logs", `logs ${pod} -n ${namespace} -c ${container}`],
  ];
  const times = await medians(5, later.map(([, question]) => ask(question)));
  later.forEach(([name], index) => row(`Then ${name}`, ms(times[index].time), `${(times[index].time / gzip.time).toFixed(3)} × gzip`));
}

async function comparing(path) {
  const other = process.env.AFTER ?? path;
  const [verdict, diff] = await medians(3, [() => run(MUSTSEE, path), () => run(MUSTSEE, "diff", "--no-index", path, other)]);
  console.log(`\nComparing ${basename(path)} with ${basename(other)}`);
  row("diff", ms(diff.time), ratio(diff.time, verdict.time, "verdict"), `${diff.memory.toFixed(0)} MiB`);
}

async function runs(path) {
  console.log(`\nMany runs, each ${basename(path)}`);
  const [few, many] = [20, 200].map((count) => run(MUSTSEE, "group", ...Array(count).fill(path)));
  row("20 runs", ms(few.time), "", `${few.memory.toFixed(0)} MiB`);
  row("200 runs", ms(many.time), ratio(many.time, few.time, "20 runs"), `${many.memory.toFixed(0)} MiB`);
  const report = site.write("report.json", spawnSync(MUSTSEE, ["--json", path], { maxBuffer: 1 << 30 }).stdout);
  const folder = mkdtempSync(join(site.folder, "reports-"));
  for (let number = 0; number < 10_000; number++) linkSync(report, join(folder, `${number}.json`));
  const saved = run(MUSTSEE, "group", "--each", folder);
  row(`10,000 saved reports of ${(statSync(report).size / 1e3).toFixed(0)} kB`, ms(saved.time), "", `${saved.memory.toFixed(0)} MiB`);
}

async function crowd() {
  console.log("\n500 Nodes, 20,000 CSRs, 20,000 pods and 200,000 events, against a tenth of each");
  const paths = [site.synthesize("tenth.tar.gz", "crowd", 50), site.synthesize("crowd.tar.gz", "crowd", 500)];
  const views = ["hosts", "timeline", "resources&kind=Pod", "resources&kind=CertificateSigningRequest", "events", "events&sort=Message", "share"];
  const then = async (page) => { for (const view of views) await visit(page, `view=${view}`); };
  for (const [name, work] of [["Command line", (path) => run(MUSTSEE, path)], ["Page", (path) => onPage(path, { then })]]) {
    const [tenth, whole] = await medians(3, paths.map((path) => () => work(path)));
    const stall = name === "Page" ? [`longest stall ${ms(whole.stall)}`] : [];
    row(name, ms(whole.time), ratio(whole.time, tenth.time, "a tenth"), `${whole.memory.toFixed(0)} MiB`, ...stall);
  }
}

async function configMaps() {
  const path = site.synthesize("configmaps.json", "configmaps", 500);
  console.log(`\nconfigmaps.json, ${(statSync(path).size / 1e6).toFixed(0)} MB`);
  for (const [name, one] of [["Command line", run(MUSTSEE, path)], ["Page", await onPage(path)]]) row(name, ms(one.time), `${one.memory.toFixed(0)} MiB`);
}

async function firstLoad() {
  console.log("\nFirst load");
  const files = readdirSync(join(ROOT, "dist")).filter((name) => name !== "mustsee.html");
  const gzipped = (name) => gzipSync(readFileSync(join(ROOT, "dist", name)), { level: 9 }).length;
  row("All files, gzipped", `${(files.reduce((sum, name) => sum + gzipped(name), 0) / 1e6).toFixed(3)} MB`);
  const read = site.read;
  site.read = (name) => (name.endsWith("worker.wasm") ? new Promise(() => {}) : read(name));
  await sees(await site.open(), ".target", "Drop a must-gather");
  site.read = read;
  row("Drop target without the engine", "shown");
}

try {
  const pack = site.synthesize("pack.toml", "pack", 1000);
  const given = process.argv.slice(2);
  const paths = given.length ? given : [80, 1024].map((size) => site.synthesize(`synthetic-${size}MiB.tar.gz`, "gather", size));
  const isWanted = (part) => !process.env.ONLY || process.env.ONLY.split(",").includes(part.name);
  for (const path of paths) for (const part of [reading, looking, questions, comparing].filter(isWanted)) await part(path, pack);
  if (isWanted(runs)) await runs(paths[0]);
  for (const part of [crowd, configMaps, firstLoad].filter(isWanted)) await part();
} finally {
  await site.stop();
}
