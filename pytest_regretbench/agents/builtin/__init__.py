"""A small agent of our own. Its loop runs on the host, and every tool in the sandbox."""

from pytest_regretbench.agents.builtin.conversation import BuiltinConversation
from pytest_regretbench.agents.builtin.solvers import SOLVERS
from pytest_regretbench.agents.builtin.toolbox import TOOLSET
from pytest_regretbench.agents.protocol import AgentContext, Capabilities, Conversation, HarnessOptions
from pytest_regretbench.arms.protocol import Host
from pytest_regretbench.errors import InputError, Missing
from pytest_regretbench.models.client import CLIENT_WIRES
from pytest_regretbench.models.protocol import Dialect
from pytest_regretbench.registry import choose_from
from pytest_regretbench.sandboxes.protocol import Bundle

# Raise it with any change to the prompt, the tools or the loop, so that old results are not reused.
_REVISION = 1


class Builtin:
    name = "builtin"
    default_model: str | None = None
    capabilities = Capabilities(wires=CLIENT_WIRES)
    host = Host("builtin", pre_tool_hook=True)
    automatic: tuple[str, ...] = ()

    def __init__(self, options: HarnessOptions) -> None:
        if options.solver not in SOLVERS:
            raise InputError(
                f"Unknown solver {options.solver!r}. {choose_from(options.solver, list(SOLVERS))}"
            )
        self._solver = SOLVERS[options.solver]
        self.version = f"{_REVISION}-{options.solver}"

    def missing(self) -> list[Missing]:
        return []

    def bundles(self) -> tuple[Bundle, ...]:
        return ()

    def dialect(self) -> Dialect:
        return TOOLSET

    def start(self, context: AgentContext) -> Conversation:
        return BuiltinConversation(context, self._solver)
