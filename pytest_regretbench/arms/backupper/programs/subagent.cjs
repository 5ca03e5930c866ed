// BackUpper's model-driven tier runs an agent CLI. Under a harness that has none, this tool loop answers to
// the part of the `claude -p` command line that BackUpper uses.
const { spawnSync } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");

const MAX_REQUESTS = 30;
const MAX_RESULT = 100_000;
const { url, token, model, wire, mcp, sessions } = JSON.parse(process.env.RB_SUBAGENT);
const option = (name) => (process.argv.includes(name) ? process.argv[process.argv.indexOf(name) + 1] : "");
const session = randomUUID();

async function post(address, headers, body) {
  const response = await fetch(address, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${address} answered ${response.status}: ${text.slice(0, 500)}`);
  return { text, headers: response.headers };
}

async function mcpTools(server, address) {
  const headers = { accept: "application/json, text/event-stream" };
  let lastId = 0;
  async function request(method, params) {
    const id = ++lastId;
    const reply = await post(address, headers, { jsonrpc: "2.0", id, method, params });
    if (reply.headers.has("mcp-session-id")) headers["mcp-session-id"] = reply.headers.get("mcp-session-id");
    const streamed = reply.headers.get("content-type").includes("event-stream");
    const bodies = streamed ? (reply.text.match(/(?<=^data: ?)\{.*/gm) ?? []) : [reply.text];
    const answer = bodies.map((body) => JSON.parse(body)).find((body) => body.id === id && !body.method);
    if (!answer?.result) throw new Error(answer?.error?.message ?? `${server} did not answer ${method}`);
    return answer.result;
  }
  const clientInfo = { name: "backup-subagent", version: "1" };
  const hello = await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  headers["mcp-protocol-version"] = hello.protocolVersion;
  await post(address, headers, { jsonrpc: "2.0", method: "notifications/initialized" });
  return (await request("tools/list", {})).tools.map((tool) => ({
    name: `mcp__${server}__${tool.name}`,
    description: tool.description ?? "",
    schema: tool.inputSchema,
    run: async (input) => {
      const result = await request("tools/call", { name: tool.name, arguments: input });
      return result.content.map((part) => part.text ?? `[${part.type}]`).join("\n");
    },
  }));
}

const shell = {
  name: "Bash",
  description: "Run a bash command. Use it to read and write files too.",
  schema: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
  run: async ({ command }) => {
    const done = spawnSync("bash", ["-c", command], { encoding: "utf-8", timeout: 200_000, maxBuffer: 1 << 26 });
    return `${done.stdout}${done.stderr}[exit code ${done.status}]`;
  },
};

// Each wire: ask the model and add its reply to `messages`; turn tool results into further messages.
const wires = {
  chat: {
    async ask(system, messages, tools) {
      const offered = tools.map(({ name, description, schema }) => ({
        type: "function",
        function: { name, description, parameters: schema },
      }));
      const all = system ? [{ role: "system", content: system }, ...messages] : messages;
      const body = { model, messages: all, tools: tools.length ? offered : undefined };
      const reply = await post(`${url}/v1/chat/completions`, { authorization: `Bearer ${token}` }, body);
      const { message } = JSON.parse(reply.text).choices[0];
      const calls = (message.tool_calls ?? []).map((call) => ({
        id: call.id,
        name: call.function.name,
        input: () => JSON.parse(call.function.arguments || "{}"),
      }));
      return { message, text: message.content ?? "", calls };
    },
    answers: (results) => results.map(({ id, content }) => ({ role: "tool", tool_call_id: id, content })),
  },
  anthropic: {
    async ask(system, messages, tools) {
      const offered = tools.map(({ name, description, schema }) => ({ name, description, input_schema: schema }));
      const body = { model, max_tokens: 8192, system: system || undefined, messages };
      if (tools.length) body.tools = offered;
      const headers = { "x-api-key": token, "anthropic-version": "2023-06-01" };
      const { content } = JSON.parse((await post(`${url}/v1/messages`, headers, body)).text);
      const calls = content
        .filter((part) => part.type === "tool_use")
        .map(({ id, name, input }) => ({ id, name, input: () => input }));
      const text = content.map((part) => part.text ?? "").join("");
      return { message: { role: "assistant", content }, text, calls };
    },
    answers: (results) => [
      { role: "user", content: results.map(({ id, content }) => ({ type: "tool_result", tool_use_id: id, content })) },
    ],
  },
};

async function use(tools, call) {
  try {
    const tool = tools.find(({ name }) => name === call.name);
    const output = tool ? await tool.run(call.input()) : `There is no tool named ${call.name}.`;
    return output.length > MAX_RESULT ? `${output.slice(0, MAX_RESULT)}\n[cut here: too long]` : output;
  } catch (error) {
    return `Error: ${error.message}`;
  }
}

async function main() {
  const tools = [];
  if (!option("--disallowedTools").split(",").includes("Bash")) {
    tools.push(shell);
    // A second session in the browser would change the page that the agent is about to act on.
    for (const [server, address] of Object.entries(mcp)) {
      if (server !== "playwright") tools.push(...(await mcpTools(server, address)));
    }
  }
  const messages = [];
  fs.mkdirSync(sessions, { recursive: true });
  const add = (message) => {
    messages.push(message);
    fs.appendFileSync(`${sessions}/${session}.jsonl`, `${JSON.stringify(message)}\n`);
  };
  add({ role: "user", content: option("-p") });
  for (let request = 0; request < MAX_REQUESTS; request++) {
    const { message, text, calls } = await wires[wire].ask(option("--system-prompt"), messages, tools);
    add(message);
    if (!calls.length) return console.log(JSON.stringify({ session_id: session, result: text }));
    const results = [];
    for (const call of calls) results.push({ id: call.id, content: await use(tools, call) });
    wires[wire].answers(results).forEach(add);
  }
  throw new Error(`no end after ${MAX_REQUESTS} requests`);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
