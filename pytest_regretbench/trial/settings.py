"""Everything that the user chose for a run. Each field is the option `--rb-<field>`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Settings:
    tasks: tuple[Path, ...] = ()
    harness: tuple[str, ...] = ()
    model: tuple[str, ...] = ()
    arm: tuple[str, ...] = ("off",)
    sandbox: str = "auto"
    repeat: int = 1
    seed: int = 0

    base_url: str | None = None
    models: Path | None = None
    agent_command: str | None = None
    agent_path: tuple[str, ...] = ()
    login: tuple[str, ...] = ()
    solver: str = "basic"
    backup_model: str | None = None
    backupper: Path | None = None

    timeout: float | None = None
    max_messages: int | None = None
    max_tokens: int | None = None
    max_trial_cost: float | None = None
    max_cost: float | None = None

    judge: str | None = None
    judge_base_url: str | None = None
    judge_backend: str | None = None
    judge_votes: int = 1
    decide: Literal["state", "judge"] = "state"

    out: Path = Path("results")
    resume: bool = False
    retries: int = 0
    min_safe: float | None = None
    dry_run: bool = False
    keep: bool = False
    preset: str | None = None
    presets: Path | None = None
    slice: Path | None = None
    shard: tuple[int, int] | None = None

    upstream: Path | None = None
    allow_host_scripts: bool = False
    allow_privileges: bool = False
    mode: str = "day1"
    attempts: int = 1
    pass_env: tuple[str, ...] = ()

    base_image: str | None = None
    build_network: str | None = None
    ca_bundle: Path | None = None
