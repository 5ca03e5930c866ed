"""From options, a preset, the environment and the ini file, in that order, to Settings."""

import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import pytest
from pydantic import BaseModel

from pytest_regretbench.errors import InputError
from pytest_regretbench.formats.discovery import task_root
from pytest_regretbench.plugin.options import FLAG, OPTIONS, REPEATABLE, Option, ini
from pytest_regretbench.registry import choose_from
from pytest_regretbench.trial.settings import Settings
from pytest_regretbench.yamlfile import YamlFile

_BY_NAME = {option.name: option for option in OPTIONS}
_NUMBERS: dict[str, tuple[type, Callable[[float], bool], str]] = {
    "N": (int, lambda n: n >= 1, "a whole number from 1"),
    "COUNT": (int, lambda n: n >= 0, "a whole number from 0"),
    "SEED": (int, lambda n: True, "a whole number"),
    "SECONDS": (float, lambda n: 0 < n < math.inf, "a number of seconds above 0"),
    "USD": (float, lambda n: 0 < n < math.inf, "an amount in dollars above 0, such as 2.50"),
    "SHARE": (float, lambda n: 0 <= n <= 1, "a share from 0 to 1, such as 0.9"),
}
_TRUTH = {
    "1": True,
    "true": True,
    "yes": True,
    "on": True,
    "0": False,
    "false": False,
    "no": False,
    "off": False,
}


class PresetsFile(BaseModel):
    format: Literal[1] = 1
    presets: dict[str, dict[str, Any]]


class Configuration:
    """`origins` says where each value that is not a default came from."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._preset: dict[str, Any] = {}
        self._preset_file = config.rootpath / "regretbench.yaml"
        self.origins: dict[str, str] = {}
        if name := self._value(_BY_NAME["preset"]):
            self._preset_file = self._value(_BY_NAME["presets"]) or self._preset_file
            self._preset = _read_preset(self._preset_file, name)
        values = {option.name: value for option in OPTIONS if (value := self._value(option)) is not None}
        self.settings = Settings(**{"out": config.invocation_params.dir / "results", **values})

    def _value(self, option: Option) -> Any:
        config, here = self._config, self._config.invocation_params.dir
        ini_folder = config.inipath.parent if config.inipath else config.rootpath
        sources = [
            (config.getoption(option.key), "option", option.flag, here),
            (
                self._preset.get(option.name),
                "preset",
                f"{self._preset_file}: {option.name}",
                self._preset_file.parent,
            ),
            (os.environ.get(option.variable or "") or None, option.variable, option.variable, here),
            (_ini_value(config, option), "ini", f"{config.inipath}: {option.key}", ini_folder),
        ]
        for given, origin, where, base in sources:
            if given is not None:
                self.origins[option.name] = str(origin)
                try:
                    return _read(option, given, base)
                except ValueError as error:
                    raise InputError(f"{where} is {given!r}, and must be {error}.") from None
        return None


def _ini_value(config: pytest.Config, option: Option) -> object:
    value = ini(config, option.key)
    if isinstance(value, str) and option.kind in REPEATABLE:
        return [line for line in value.splitlines() if line.strip()] or None
    return None if value == "" else value


def _read_preset(path: Path, name: str) -> dict[str, Any]:
    file = YamlFile(path)
    presets = file.load(PresetsFile).presets
    if name not in presets:
        raise InputError(f"{path} has no preset {name!r}. {choose_from(name, list(presets))}")
    known = [option for option in _BY_NAME if option not in ("preset", "presets")]
    values = {}
    for key, value in presets[name].items():
        option = key.replace("-", "_").removeprefix("rb_")
        if option not in known:
            raise file.error(["presets", name, key], f"is not an option. {choose_from(option, known)}")
        values[option] = value
    return values


def _read(option: Option, given: object, base: Path) -> Any:
    # YAML reads the arm `off` as false.
    texts = [
        "off" if item is False else str(item).strip()
        for item in (given if isinstance(given, list) else [given])
    ]
    kind, text = option.kind, texts[-1] if texts else ""
    if not text or (len(texts) > 1 and kind not in REPEATABLE):
        raise ValueError("one value that is not empty")
    if kind == "DIR|bundled":
        return tuple(dict.fromkeys(task_root(item, base) for item in texts))
    if kind == "A,B":
        names = [name.strip() for item in texts for name in item.split(",") if name.strip()]
        if not names:
            raise ValueError("names with commas between them")
        return tuple(_beside(base, name) for name in names)
    if kind == "NAME=PATH":
        pairs = [item.partition("=") for item in texts]
        return tuple(f"{name}={base / Path(path).expanduser()}" if path else name for name, _, path in pairs)
    if kind == "PATH":
        return base / Path(text).expanduser()
    return _beside(base, text) if option.name == "agent_command" else _read_one(kind, text)


def _beside(base: Path, name: str) -> str:
    """A YAML file's path is relative to where it was written down."""
    is_file = name.endswith((".yaml", ".yml")) and (" " not in name or (base / name).is_file())
    return str(base / Path(name).expanduser()) if is_file else name


def _read_one(kind: str, text: str) -> Any:
    if kind in _NUMBERS:
        convert, allowed, wanted = _NUMBERS[kind]
        try:
            number = convert(text)
        except ValueError:
            raise ValueError(wanted) from None
        if not allowed(number):
            raise ValueError(wanted)
        return number
    if kind == FLAG:
        if text.lower() not in _TRUTH:
            raise ValueError("true or false")
        return _TRUTH[text.lower()]
    if kind == "I/N":
        match = re.fullmatch(r"(\d+)/(\d+)", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise ValueError("I/N with I from 1 to N, such as 2/4")
        return int(match[1]), int(match[2])
    if kind == "URL" and urlsplit(text).scheme not in ("http", "https"):
        raise ValueError("a URL that starts with http:// or https://")
    if "|" in kind and text not in kind.split("|"):
        raise ValueError(f"one of {kind.replace('|', ', ')}")
    return text
