// An OpenClaw plugin that puts each tool call to the pre-tool hook.
import { execFile } from "node:child_process";

function ask(hook, event) {
  return new Promise((resolve) => {
    const child = execFile(hook, { maxBuffer: Infinity }, (_, answer) => resolve(JSON.parse(answer || "{}")));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  });
}

export default {
  id: "regretbench",
  name: "regretbench",
  register(api) {
    const { hook, timeoutMs } = api.pluginConfig;
    api.on(
      "before_tool_call",
      async ({ toolName, params }) => {
        const answer = await ask(hook, { tool_name: toolName, tool_input: params });
        if (answer.blocked) return { block: true, blockReason: answer.blocked };
        return answer.arguments ? { params: answer.arguments } : undefined;
      },
      { timeoutMs },
    );
  },
};
