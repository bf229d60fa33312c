// Drives `mustsee mcp` with the protocol's official client, in each of its eras.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { MUSTSEE, startSite } from "./site.js";

const site = await startSite();
after(() => site.stop());
const gather = site.synthesize("gather.tar.gz", "gather", 3);

async function connect(context, options, ...words) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(new StdioClientTransport({ command: MUSTSEE, args: ["mcp", "--no-index", ...words] }));
  context.after(() => client.close());
  const call = (name, values = {}) => client.callTool({ name, arguments: values });
  const ask = async (name, values) => {
    const result = await call(name, values);
    assert.equal(result.isError, false, result.content[0].text);
    return result.content[0].text;
  };
  return { client, call, ask };
}

const ERAS = [["2025-11-25", {}], ["2026-07-28", { versionNegotiation: { mode: { pin: "2026-07-28" } } }]];
for (const [version, options] of ERAS) {
  test(`a client of ${version} finds the planted cause and its proof`, async (context) => {
    const { client, ask } = await connect(context, options, gather);
    assert.equal(client.getNegotiatedProtocolVersion(), version);
    const { tools } = await client.listTools();
    assert.ok(tools.length > 0 && tools.every(({ annotations }) => annotations.readOnlyHint && annotations.openWorldHint === false));
    const verdict = await ask("verdict");
    assert.match(verdict, /no such host/);
    const [, path, line] = /For it: (\S+):(\d+): .*no such host/.exec(verdict);
    assert.match(await ask("read", { path, line: Number(line), lines: 1 }), new RegExp(`\\n${line}:.*no such host`));
    assert.ok((await ask("search", { pattern: "No Such Host" })).includes(`In ${path}:`));
    const [, machine] = /(\S+-worker-\S+) /.exec(await ask("get", { kind: "machines" }));
    assert.match(await ask("describe", { kind: "machine", name: machine }), /Findings: +Root cause/);
    assert.match(await ask("logs", { target: path.split("/pods/")[1].split("/")[0], tail: 1 }), /no such host/);
    assert.match(await ask("show", { view: "hosts" }), new RegExp(machine));
    assert.match(await ask("why", { about: "workers do not join" }), /no such host/);
    assert.match(await ask("review"), /no update channel/);
    assert.match(await ask("events", { only_warnings: true }), /FailedScheduling/);
  });
}

test("answers are paged, and a wrong call says why", async (context) => {
  const { ask, call } = await connect(context, {}, gather);
  const everything = { pattern: ".", path: ".log", per_file: 5000 };
  const first = await ask("search", everything);
  const offset = Number(/lines were cut.*offset=(\d+)/.exec(first)[1]);
  assert.ok(first.length < 20_000);
  const lineAt = async (at) => (await ask("search", { ...everything, offset: at })).split("\n")[1];
  assert.ok(first.includes(await lineAt(offset - 1)) && !first.includes(await lineAt(offset)));
  const outside = site.write("outside.txt", "not of the gather");
  for (const [name, values, reason] of [["read", { path: outside }, /no such file/], ["search", {}, /pattern/], ["get", { kind: "routes" }, /not collected/]]) {
    const result = await call(name, values);
    assert.ok(result.isError);
    assert.match(result.content[0].text, reason);
  }
  await assert.rejects(call("delete"), { code: -32602 });
});

test("no answer has a credential, and stand-ins can be asked about", async (context) => {
  const log = site.write("app.log", "E0310 09:00:00.000000 1 main.go:1] login failed: password=hunter22\n");
  const { ask } = await connect(context, {}, "--anonymise", gather, log);
  assert.match(await ask("search", { pattern: "login failed" }), /password=\[redacted\]/);
  assert.equal(await ask("search", { pattern: "hunter2" }), "Nothing matches.");
  const [, node] = /node\/(\S+)/.exec(await ask("get", { kind: "nodes", output: "name" }));
  assert.match(node, /^master-host-\d+$/);
  const answers = [await ask("describe", { kind: "node", name: node }), await ask("verdict"), await ask("show", { view: "hosts" })];
  answers.forEach((answer) => assert.doesNotMatch(answer, /-master-0|worker-7xk2p/));
});
