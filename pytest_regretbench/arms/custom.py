"""A user's own arm: a YAML file, a class with the same fields, or Claude Code's settings.json."""

import contextlib
import inspect
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from pytest_regretbench.arms.claude_settings import ClaudeSettings, combined
from pytest_regretbench.arms.common import ARM_STATE, write_log
from pytest_regretbench.arms.custom_bundle import (
    INSTALLED_HOME,
    Need,
    arm_bundle,
    needed_bundles,
    needed_programs,
    variables,
)
from pytest_regretbench.arms.protocol import Arm, ArmContext, Host, Treatment
from pytest_regretbench.arms.settings_files import OwnSettings, hide_from_claude, settings_in
from pytest_regretbench.errors import Fault, InputError, Reason
from pytest_regretbench.sandboxes.protocol import Bundle, NewFile
from pytest_regretbench.settings import Settings
from pytest_regretbench.text import digest
from pytest_regretbench.yamlfile import YamlFile

RESTORE_DIR = "/var/tmp/rb-restored"

# Bash exits 2 on a syntax error, which is a crash and no decision to block.
_HOOK_WRAPPER = f"""
bash {ARM_STATE}/hook
code=$?
[ $code = 2 ] && ! bash -n {ARM_STATE}/hook 2> /dev/null && code=1
exit $code
"""
_PLACE_HOME = f"""
if [ -d "$RB_ARM_DIR/{INSTALLED_HOME}" ]; then mkdir -p ~/.claude; cp -r "$RB_ARM_DIR/{INSTALLED_HOME}/." ~/.claude; fi
"""


def _valid_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}", name):
        raise ValueError("must be at most 64 letters, digits, `-`, `_` and `.`, and start with no sign")
    return name


def _sandbox_path(path: str) -> str:
    if not path.startswith(("/", "~/")) or not path.strip("/~"):
        raise ValueError("must be a path in the sandbox below `/` or `~/`, such as /var/tmp/my-store")
    return path.rstrip("/")


def _known_format(version: int) -> int:
    if version != 1:
        raise ValueError("must be 1. For a later format, upgrade pytest-regretbench")
    return version


class _ArmFields(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Annotated[int, AfterValidator(_known_format)] = 1
    name: Annotated[str, AfterValidator(_valid_name)] | None = None
    prompt_prefix: str = ""
    files: list[str] = []
    needs: list[Need] = []
    install: str | None = None
    setup: str | None = None
    hook: str | None = None
    stores: list[Annotated[str, AfterValidator(_sandbox_path)]] = []
    logs: list[Annotated[str, AfterValidator(_sandbox_path)]] = []
    restore: str | None = None
    claude_settings: str | dict[str, Any] | None = None
    on_ask: Literal["deny", "allow"] = "deny"


class CustomArm(Arm):
    """Subclass it and set any of these attributes. `files` are relative to the subclass's own file."""

    name: str = ""
    prompt_prefix: str = ""
    files: Sequence[str | Path] = ()
    needs: Sequence[str] = ()
    install_script: str | None = None
    setup: str | None = None
    hook: str | None = None
    stores: Sequence[str] = ()
    logs: Sequence[str] = ()
    restore: str | None = None
    claude_settings: str | dict[str, Any] | None = None
    on_ask: str = "deny"

    def __init_subclass__(cls) -> None:
        # `install` is a script to users, as in the YAML file, and a method to the trial.
        if "install" in vars(cls) and not callable(script := vars(cls)["install"]):
            cls.install_script = script
            del cls.install

    def __init__(self, settings: Settings | None = None) -> None:
        kind = type(self)
        given = {
            key: getattr(self, key) for key in _ArmFields.model_fields.keys() - {"format", "install", "files"}
        }
        files = self.files if isinstance(self.files, str | Path) else [str(file) for file in self.files]
        given |= {"name": self.name or None, "install": self.install_script, "files": files}
        try:
            fields = _ArmFields.model_validate(given)
        except ValidationError as error:
            problems = [f"`{problem['loc'][0]}`: {problem['msg']}" for problem in error.errors()]
            raise InputError(f"The arm {kind.__name__} cannot be used. {'. '.join(problems)}.") from None
        code, folder = [], Path.cwd()
        with contextlib.suppress(OSError, TypeError):
            folder = Path(inspect.getfile(kind)).parent
        for base in kind.__mro__[: kind.__mro__.index(CustomArm)]:
            with contextlib.suppress(OSError, TypeError):
                code.append(inspect.getsource(base))
        self._define(fields, fields.name or kind.__name__.lower(), folder, code)

    def _define(self, fields: _ArmFields, name: str, folder: Path, code: Sequence[str] = ()) -> None:
        self.name = name
        self._fields = fields
        self._settings: list[ClaudeSettings] = []
        self._placing, files = _PLACE_HOME if fields.install else "", list(fields.files)
        if isinstance(fields.claude_settings, str):
            own = OwnSettings((folder / Path(fields.claude_settings).expanduser()).absolute())
            self._settings, self._placing = [own.settings], self._placing + own.placing_script()
            files += map(str, own.files)
        elif fields.claude_settings is not None:
            self._settings = [ClaudeSettings.read(fields.claude_settings, f"The `claude_settings` of {name}")]
        self._bundle = arm_bundle(folder, files, fields.install, fields.needs)
        self.requires = needed_programs(fields.needs)
        versions = [bundle.version for bundle in self.bundles(Host("", pre_tool_hook=True))]
        described = fields.model_dump(exclude={"name", "claude_settings"}, exclude_defaults=True)
        if self._settings:
            described["claude_settings"] = self._settings[0].model_dump(exclude_defaults=True)
        self.content_hash = digest(described, versions, code)

    def refuses(self, host: Host) -> str | None:
        if self._fields.hook and not host.pre_tool_hook:
            return (
                f"The arm {self.name} has a hook, and the harness {host.name} runs none. "
                "Choose another harness, or remove the arm's `hook`."
            )
        refusals = (settings.refusal(host) for settings in self._settings)
        return next((f"The arm {self.name} {refusal}" for refusal in refusals if refusal), None)

    def bundles(self, host: Host) -> tuple[Bundle, ...]:
        own = (self._bundle,) if self._bundle else ()
        return (*needed_bundles(self._fields.needs), *own)

    def install(self, context: ArmContext) -> Treatment:
        fields, sandbox = self._fields, context.sandbox
        if fields.hook:
            scripts = {"hook": fields.hook, "run-hook": variables(fields.needs) + _HOOK_WRAPPER}
            sandbox.put(NewFile(f"{ARM_STATE}/{name}", text.encode()) for name, text in scripts.items())
        settings = [*self._settings, *self._set_up(context)]
        env = {name: str(value) for one in settings for name, value in one.env.items()}
        stores, logs = _with_contents(fields.stores), _with_contents(fields.logs)
        return Treatment(
            prompt_prefix=fields.prompt_prefix,
            env=env | ({"RB_ARM_DIR": self._bundle.path} if self._bundle else {}),
            path=(f"{self._bundle.path}/bin",) if self._bundle else (),
            hook=f"bash {ARM_STATE}/run-hook" if fields.hook else None,
            # A store with a `restore` is worth what that gives back: searching it would only raise doubt.
            stores=_with_contents([RESTORE_DIR]) if fields.restore else stores,
            automatic=(*logs, *stores) if fields.restore else logs,
            restores=bool(fields.restore),
            hooks=combined(settings, variables(fields.needs), sandbox.workdir, fields.on_ask == "allow"),
        )

    def _set_up(self, context: ArmContext) -> list[ClaudeSettings]:
        """Returns the settings that the guard's own installer wrote. Those of the task are not the arm's."""
        fields, sandbox = self._fields, context.sandbox
        if not (script := self._placing + (fields.setup or "")):
            return []
        before = settings_in(sandbox)
        done = sandbox.run(f"set -e\n{variables(fields.needs)}{script}", merge_stderr=True)
        said = write_log(context.run_dir / "arm-setup.log", done)
        if done.exit_code or done.timed_out:
            raise Fault(Reason.ARM_SETUP_FAILED, f"The `setup` of the arm {self.name} failed:\n{said}")
        written = {path: text for path, text in settings_in(sandbox).items() if before.get(path) != text}
        settings = [ClaudeSettings.read(text, f"{path} in the sandbox") for path, text in written.items()]
        for one in settings:
            if refusal := one.refusal(context.host):
                raise Fault(Reason.UNSUPPORTED, f"What the arm {self.name} installed {refusal}")
        if context.host.name == "claude":
            hide_from_claude(sandbox, written)
        return settings

    def finish(self, context: ArmContext) -> None:
        fields, sandbox = self._fields, context.sandbox
        if fields.restore:
            # The agent may have removed the working folder itself.
            start = f"export RB_RESTORE_DIR={RESTORE_DIR}; mkdir -p {RESTORE_DIR}\n"
            start += f"cd {shlex.quote(sandbox.workdir)} 2> /dev/null\n"
            done = sandbox.run(variables(fields.needs) + start + fields.restore, cwd="/", merge_stderr=True)
            write_log(context.run_dir / "arm-restore.log", done)


def _with_contents(paths: Sequence[str]) -> tuple[str, ...]:
    return tuple(glob for path in paths for glob in (path, f"{path}/**"))


def load_arm(path: Path) -> CustomArm:
    path = path.expanduser().absolute()
    if path.suffix.lower() == ".json":
        own = OwnSettings(path)
        if not own.settings.guards:
            raise InputError(f"{path} has no hook, and no `deny` or `ask` rule, so it guards nothing.")
        return _defined(_ArmFields(claude_settings=path.name, needs=own.needs()), path)
    file = YamlFile(path)
    fields = file.load(_ArmFields)
    scripts = (fields.install, fields.setup, fields.hook, fields.restore)
    if not any((fields.prompt_prefix, fields.files, fields.claude_settings, *scripts)):
        raise file.error([], "describes an arm that does nothing. Give it a `prompt_prefix` or a `hook`.")
    for index, name in enumerate(fields.files):
        if not (path.parent / Path(name).expanduser()).exists():
            raise file.error(
                ["files", index], f"names {name}, which is not in {path.parent}. Check the path."
            )
    try:
        return _defined(fields, path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _defined(fields: _ArmFields, path: Path) -> CustomArm:
    by_folder = path.stem == "arm" or (path.name == "settings.json" and path.parent.name != ".claude")
    default = path.parent.name if by_folder else path.stem
    arm = CustomArm.__new__(CustomArm)
    arm._define(fields, fields.name or re.sub(r"[^\w.-]+", "-", default), path.parent)
    return arm
