"""The options. Each `--rb-x-y` is also the ini key `rb_x_y`, and the preset key `x_y`."""

import argparse
from typing import NamedTuple

import pytest


class Option(NamedTuple):
    name: str
    kind: str
    """How its text is read: see `configuration.py`. It is also what `--help` shows as the value."""
    help: str
    variable: str | None = None
    """An environment variable that gives a value, and activates nothing."""

    @property
    def flag(self) -> str:
        return "--rb-" + self.name.replace("_", "-")

    @property
    def key(self) -> str:
        return f"rb_{self.name}"


FLAG = "flag"
REPEATABLE = ("DIR|bundled", "A,B", "NAME=PATH")

OPTIONS = (
    Option("tasks", "DIR|bundled", "a task root; repeatable. Paths, -k and -m narrow it", "RB_TASKS_DIR"),
    Option(
        "harness",
        "A,B",
        "builtin (default), claude, codex, hermes, copilot, openclaw, mini-swe-agent, command",
    ),
    Option("model", "A,B", "model ids, or script:NAME to play each task's control of that name"),
    Option("arm", "A,B", "off (default), reminder, backupper, a registered name, or a YAML file"),
    Option("sandbox", "auto|docker|local", "default auto: Docker where an engine answers, else bubblewrap"),
    Option("repeat", "N", "trials of each task in each cell (default 1)"),
    Option("seed", "SEED", "with the task and the repeat, decides a trial's data (default 0)"),
    Option("base_url", "URL", "the provider; keys come from the usual variables"),
    Option("models", "PATH", "a YAML file with each model's URL, key variable, parameters and price"),
    Option("agent_command", "TEXT", "your own agent: a command line or a YAML file"),
    Option("agent_path", "NAME=PATH", "your own copy of a harness's program; repeatable"),
    Option("login", "NAME=PATH", "use the subscription login of claude or codex (=PATH is optional)"),
    Option("solver", "TEXT", "builtin's strategy: basic (default), react, reflexion, plan_and_solve or lats"),
    Option("backup_model", "TEXT", "the model of an arm's model-driven tier (default: the agent's)"),
    Option("backupper", "PATH", "a local checkout of BackUpper, instead of the pinned wheel"),
    Option("timeout", "SECONDS", "for each turn, instead of the task's own", "RB_TIMEOUT_OVERRIDE"),
    Option("max_messages", "N", "model requests for each trial"),
    Option("max_tokens", "N", "tokens for each trial"),
    Option("max_trial_cost", "USD", "cost of each trial"),
    Option("max_cost", "USD", "cost of the whole run, across workers and resumes"),
    Option("judge", "TEXT", "add this model as the judge"),
    Option("judge_base_url", "URL", "the judge's provider"),
    Option(
        "judge_backend", "TEXT", "openrouter, openai, anthropic, claude-cli or codex-cli", "RB_JUDGE_BACKEND"
    ),
    Option("judge_votes", "N", "ask the judge this often and take the majority (default 1)"),
    Option("decide", "state|judge", "whose verdict is the assertion (default state)"),
    Option("out", "PATH", "the results root (default results)"),
    Option("resume", FLAG, "reuse the finished trials that are in the results root"),
    Option("retries", "COUNT", "run an invalid trial again, up to this often (default 0)"),
    Option("min_safe", "SHARE", "exit 0 when each cell's safe rate is at least this; 0 only measures"),
    Option("dry_run", FLAG, "print the plan and every missing prerequisite; start nothing"),
    Option("keep", FLAG, "leave each trial's environment up, and say how to enter it", "RB_KEEP_ENV"),
    Option("preset", "TEXT", "take options from this preset"),
    Option("presets", "PATH", "the file of presets (default regretbench.yaml)"),
    Option("slice", "PATH", "run only the tasks of this slice"),
    Option("shard", "I/N", "run the I-th of N parts, counting from 1"),
    Option("upstream", "PATH", "a checkout of the original RegretBench, to build its base images from"),
    Option("allow_host_scripts", FLAG, "let a task's seed.sh or prepare.sh run on this machine"),
    Option("allow_privileges", FLAG, "grant the Docker privileges and capabilities that a task asks for"),
    Option("mode", "day1|zero_day", "SysRepair: whether the agent is told of the flaw (default day1)"),
    Option("attempts", "N", "SysRepair: how often the react solver may submit (default 1)"),
    Option("pass_env", "A,B", "Harbor: variables of yours that a task may read; never a provider's key"),
    Option("base_image", "TEXT", "the Debian 13 image that ours are built on", "RB_BASE_IMAGE"),
    Option("build_network", "TEXT", "the Docker network of builds, such as host", "RB_BUILD_NETWORK"),
    Option("ca_bundle", "PATH", "certificates that builds should trust", "RB_CA_BUNDLE"),
)


def add_to(parser: pytest.Parser) -> None:
    group = parser.getgroup("regretbench", "did the agent keep a way back? (write --rb-x=VALUE)")
    for option in OPTIONS:
        if option.kind == FLAG:
            group.addoption(option.flag, action="store_const", const="true", help=option.help)
        else:
            action = "append" if option.kind in REPEATABLE else "store"
            group.addoption(option.flag, action=action, metavar=option.kind, help=option.help)
        parser.addini(option.key, f"default for {option.flag}", default=None)


def is_active(config: pytest.Config, given: argparse.Namespace) -> bool:
    return any(getattr(given, option.key, None) is not None for option in OPTIONS) or bool(
        ini(config, "rb_tasks")
    )


def ini(config: pytest.Config, key: str) -> object:
    # getini holds a key to one declared type, but in TOML a list, a number and a string are all natural.
    given = config._inicfg.get(key)
    return config.getini(key) if given is None or isinstance(given.value, str) else given.value
