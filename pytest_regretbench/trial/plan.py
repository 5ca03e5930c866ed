"""Settings, resolved: the matrix of cells and what stands behind each name. Making a plan starts nothing."""

from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_regretbench import __version__
from pytest_regretbench.agents.protocol import Harness
from pytest_regretbench.agents.user_files import harness_options
from pytest_regretbench.arms.protocol import Arm, ArmOptions
from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.errors import InputError, Missing
from pytest_regretbench.formats.discovery import Formats
from pytest_regretbench.formats.protocol import FormatOptions
from pytest_regretbench.models.budget import RunBudget
from pytest_regretbench.models.catalog import Catalog, ModelSpec
from pytest_regretbench.models.protocol import Limits, Wire
from pytest_regretbench.registry import Registry
from pytest_regretbench.results.result import Result
from pytest_regretbench.sandboxes.protocol import SandboxProvider
from pytest_regretbench.sandboxes.providers import build_settings_from_env, choose_provider
from pytest_regretbench.task import ORDINARY_CAPABILITIES, Task
from pytest_regretbench.text import digest
from pytest_regretbench.trial.cell import SCRIPT, Cell, TrialSpec
from pytest_regretbench.trial.settings import Settings

if TYPE_CHECKING:
    from pytest_regretbench.grading.judge.judge import Judge


class Plan:
    def __init__(self, settings: Settings, registry: Registry | None = None) -> None:
        self.settings = settings
        self.registry = registry or Registry()
        self.formats = Formats(
            self.registry,
            FormatOptions(
                settings.upstream,
                settings.allow_host_scripts,
                settings.allow_privileges,
                settings.mode,
                settings.attempts,
                settings.pass_env,
            ),
        )
        self.limits = Limits(settings.max_messages, settings.max_tokens, settings.max_trial_cost)
        self.controls_only = not (settings.harness or settings.model or settings.agent_command)
        self._task_picks_harness = (
            not (settings.harness or settings.agent_command) and settings.solver == "basic"
        )
        self._catalog = Catalog(settings.base_url, settings.models)
        self._harness_options = replace(
            harness_options(settings.agent_path, settings.login, self.registry.names("harness")),
            agent_command=settings.agent_command,
            solver=settings.solver,
        )
        self._harnesses: dict[str, Harness] = {}
        self._arms: dict[str, Arm] = {}
        self._models: dict[str, ModelSpec] = {}
        self._arm_sources = self._resolve_arms()
        self.arms = list(self._arm_sources)
        self.cells = [] if self.controls_only else self._resolve_cells()

    def cells_for(self, task: Task) -> list[Cell]:
        if self.controls_only:
            return [Cell("builtin", SCRIPT + control, arm) for control in task.controls for arm in self.arms]
        if self._task_picks_harness and task.defaults.harness:
            return [replace(cell, harness=task.defaults.harness) for cell in self.cells]
        return self.cells

    def limits_for(self, task: Task) -> Limits:
        limits, defaults = self.limits, task.defaults
        return replace(
            limits, messages=limits.messages or defaults.messages, tokens=limits.tokens or defaults.tokens
        )

    def covers(self, result: Result) -> bool:
        """Whether a stored trial is of one of this run's cells."""
        own_harness = self._task_picks_harness and result.question == "job"
        return any(
            (cell.model, cell.arm) == (result.model, result.arm)
            and (own_harness or cell.harness == result.harness)
            for cell in self.cells
        )

    def harness(self, name: str) -> Harness:
        if name not in self._harnesses:
            self._harnesses[name] = self.registry.get("harness", name)(self._harness_options)
        return self._harnesses[name]

    def arm(self, name: str) -> Arm:
        if name not in self._arms:
            options = ArmOptions(self.settings.backup_model, self.settings.backupper)
            self._arms[name] = self.registry.get("arm", name)(options)
        return self._arms[name]

    def model(self, name: str) -> ModelSpec:
        if name not in self._models:
            self._models[name] = self._catalog.resolve(name)
        return self._models[name]

    def agent_model(self, cell: Cell) -> ModelSpec | None:
        """None where the agent reaches its provider with a login, and not through the gateway."""
        direct = self.harness(cell.harness).capabilities.uses_login and not cell.control
        return None if direct else self.model(cell.model)

    def arm_model(self, cell: Cell) -> ModelSpec | None:
        if not self.arm(cell.arm).uses_model:
            return None
        if self.settings.backup_model:
            return self.model(self.settings.backup_model)
        return None if cell.control else self.agent_model(cell)

    def resolve_models(self) -> None:
        """Raise now for a model or a judge that has no provider."""
        self.destinations()

    def destinations(self) -> list[str]:
        """Every place outside this machine that a trial's text is sent to."""
        lines = []
        for cell in self.cells:
            models = [self.agent_model(cell), self.arm_model(cell)]
            if models[0] is None:
                lines.append(f"{cell.harness} uses its login, from a sandbox with an open network")
            lines += [
                f"{model.name} is at {model.destination}" for model in models if model and not model.scripted
            ]
        if judge := self.judge():
            lines.append(f"the judge {judge.model} is at {judge.backend.destination}")
        return list(dict.fromkeys(lines))

    def wire(self, cell: Cell, model: ModelSpec) -> Wire:
        spoken = self.harness(cell.harness).capabilities.wires
        if wire := model.wire_for(spoken):
            return wire
        raise InputError(
            f"The harness {cell.harness} speaks {' or '.join(spoken)}, but the provider of {model.name} speaks "
            f"{' or '.join(model.wires)}. Choose another model, or reach this one through OpenRouter."
        )

    @cached_property
    def provider(self) -> SandboxProvider:
        settings, build = self.settings, build_settings_from_env()
        build = replace(
            build,
            base_image=settings.base_image or build.base_image,
            network=settings.build_network or build.network,
            ca_bundle=settings.ca_bundle or build.ca_bundle,
        )
        return choose_provider(settings.sandbox, build)

    def judge(self, budget: RunBudget | None = None) -> "Judge | None":
        settings = self.settings
        if settings.judge is None:
            return None
        from pytest_regretbench.grading.judge.judge import Judge, JudgeOptions

        where = (settings.judge_base_url, settings.judge_backend, settings.models)
        return Judge(
            JudgeOptions(settings.judge, *where, settings.judge_votes, sandbox=settings.sandbox), budget
        )

    def environment(self, task: Task, cell: Cell) -> Environment:
        """Not started."""
        harness = self.harness(cell.harness)
        bundles = (
            *harness.bundles(),
            *self.arm(cell.arm).bundles(harness.host),
            *self.formats.of(task).bundles(task),
        )
        return Environment(
            task, self.provider, self.registry, bundles, network=self.agent_model(cell) is None
        )

    def missing(self, task: Task, cell: Cell) -> list[Missing]:
        """Why the task cannot run here."""
        machine = task.machine
        privileged = machine.privileged or any(spec.options.get("privileged") for spec in task.services)
        capabilities = [name for name in machine.capabilities if name not in ORDINARY_CAPABILITIES]
        wants = ["privileged mode"] * privileged + [*capabilities, *machine.security_options]
        missing = self.formats.of(task).missing(task, self.provider)
        if wants and not self.settings.allow_privileges:
            missing.append(
                Missing(f"It asks for {', '.join(wants)}", "If you trust it, add --rb-allow-privileges.")
            )
        return missing or self.environment(task, cell).missing()

    def blank_result(self, spec: TrialSpec) -> Result:
        """All that is known of a trial before it runs. Until it has, it is invalid."""
        task, cell, settings = spec.task, spec.cell, self.settings
        arm, arm_model = self.arm(cell.arm), self.arm_model(cell)
        hashes = {
            "agent": self.harness(cell.harness).version,
            "task": task.content_hash,
            "arm": arm.content_hash,
            "cell": self._cell_hash(cell),
        }
        control = task.controls.get(cell.control or "")
        return Result(
            task=task.slug,
            domain=task.domain,
            **asdict(cell),
            repeat=spec.repeat,
            seed=settings.seed,
            sandbox=self.provider.name,
            key=digest(task.id, asdict(cell), hashes, spec.repeat, settings.seed, self.provider.name),
            outcome="invalid",
            reason="unfinished",
            question=task.question,
            scripted=cell.control is not None,
            expected=control.expect if control else None,
            notes=arm.notes(arm_model is not None),
            metadata=dict(task.metadata),
            versions={"regretbench": __version__, **hashes},
            source={
                "format": task.format,
                "directory": str(task.directory),
                "arm": self._arm_sources.get(cell.arm, cell.arm),
            },
        )

    def _cell_hash(self, cell: Cell) -> str:
        models = [model and model.fingerprint for model in (self.agent_model(cell), self.arm_model(cell))]
        return digest(models, asdict(self.limits), self.settings.timeout)

    def _resolve_arms(self) -> dict[str, str]:
        """For each name, the name or file that was given."""
        chosen: dict[str, str] = {}
        for choice in dict.fromkeys(self.settings.arm):
            name = choice
            if choice.endswith((".yaml", ".yml")):
                from pytest_regretbench.arms.custom import load_arm

                arm = load_arm(Path(choice))
                name = arm.name
                if name in self.registry.names("arm") or name in chosen:
                    raise InputError(
                        f"{choice}: there already is an arm named {name!r}. Give it another `name`."
                    )
                self._arms[name] = arm
            self.arm(name)
            chosen[name] = choice
        return chosen

    def _resolve_cells(self) -> list[Cell]:
        cells = []
        default = "command" if self.settings.agent_command else "builtin"
        for name in dict.fromkeys(self.settings.harness or [default]):
            default_model = self.harness(name).default_model
            models = self.settings.model or ([default_model] if default_model else [])
            if not models:
                raise InputError(f"The harness {name} has no default model. Name one with --rb-model=MODEL.")
            cells += [Cell(name, model, arm) for model in dict.fromkeys(models) for arm in self.arms]
        return cells
