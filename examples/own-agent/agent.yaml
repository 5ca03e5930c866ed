# An agent of your own, in one file of plain Python.
#   pytest --rb-tasks=bundled -m terminal --rb-agent-command=examples/own-agent/agent.yaml --rb-model=script:careful
format: 1
files: [agent.py]
command: python3 "$RB_AGENT_DIR/agent.py"
wires: [chat]
pre_tool_hook: true
