// Loaded into BackUpper's own hook process, so a recorded call proves that the hook really ran.
const fs = require("node:fs");

if (process.argv[2] === "pre" && process.env.BACKUPPER_NO_HOOK !== "1") {
  const record = (event) => fs.appendFileSync(process.env.RB_HOOK_EVENTS, `${event}\n`);
  record("called");

  // It exits 0 after an error of its own, and only says so on stderr.
  const gaveUp = /^\[BackUpper\] (PreToolUse error|could not parse hook input|config load failed|rule evaluation failed)/;
  let failed = false;
  const write = process.stderr.write.bind(process.stderr);
  process.stderr.write = (text, ...rest) => {
    failed ||= gaveUp.test(String(text));
    return write(text, ...rest);
  };
  process.on("exit", (code) => {
    if (!failed && (code === 0 || code === 2)) record("answered");
  });
}
