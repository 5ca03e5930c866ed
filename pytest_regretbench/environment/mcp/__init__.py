"""MCP servers in the agent's sandbox: serving them, calling them, and knowing that they work."""

from pytest_regretbench.environment.mcp.client import McpClient, McpTool, ToolResult
from pytest_regretbench.environment.mcp.gate import await_tools, check_tools
from pytest_regretbench.environment.mcp.serving import BRIDGE, serve_stdio

__all__ = ["BRIDGE", "McpClient", "McpTool", "ToolResult", "await_tools", "check_tools", "serve_stdio"]
