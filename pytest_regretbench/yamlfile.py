"""Reading a YAML file that a person wrote into a model, with errors that name file, line, key and remedy."""

import codecs
import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pytest_regretbench.errors import InputError

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 50
MAX_VALUES = 200_000
MAX_EXPANDED_BYTES = 16 * MAX_BYTES

Model = TypeVar("Model", bound=BaseModel)
KeyPath = Sequence[str | int]

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAG = "tag:yaml.org,2002:"
_INVISIBLE = "\u00a0\u200b\u202f\u3000\ufeff"
_REMEDIES = {
    "string_type": "must be text. If it holds `: ` or starts with `[` or `{`, quote it or use a `|` block",
    "list_type": "must be a list. Start each entry with `- `",
    "dict_type": "must be a mapping. Write it as `key: value` lines",
    "model_type": "must be a mapping. Write it as `key: value` lines",
    "extra_forbidden": "is not a known key. Correct its spelling or remove it",
    "string_too_short": "is empty. Give it some text",
    "too_short": "is empty. Give it at least one entry",
}


def read_text(path: Path) -> str:
    """A small text file, whatever byte-order mark and line endings its editor gave it."""
    try:
        if not path.is_file():
            raise InputError(f"{path}: there is no such file. Check the path.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                f"{path}: larger than the limit of 1 MiB. Move its data into files of their own."
            )
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check its permissions.") from None
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not valid UTF-8. Save the file as UTF-8.") from None


class YamlFile:
    """Keys and dates stay the text that was typed, and so does any scalar where the model wants text."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path)
        try:
            self._check_limits(text)
            self._root: yaml.Node | None = yaml.compose(text, _Loader)
            self._scalars = yaml.constructor.SafeConstructor()
            self.data: Any = {} if self._root is None else self._build(self._root)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            if "nesting depth" in str(error.problem):
                raise self._too_big(mark) from None
            began = f" ({error.context} on line {error.context_mark.line + 1})" if error.context_mark else ""
            line = mark.line + 1 if mark else 1
            remedy = _syntax_remedy("\n".join(text.split("\n")[max(0, line - 2) : line]))
            raise InputError(f"{path}:{line}: not valid YAML: {error.problem}{began}. {remedy}") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise InputError(f"{path}:{line}: holds a control character. Remove it.") from None

    def load(self, model: type[Model]) -> Model:
        while True:
            try:
                return model.model_validate(self.data)
            except ValidationError as error:
                problems = error.errors()
            if not [problem for problem in problems if self._restore_text(problem)]:
                raise InputError(
                    "\n".join(dict.fromkeys(self._explain(problem) for problem in problems[:10]))
                )

    def line(self, keys: KeyPath) -> int:
        """The line of that key, or of the nearest one above it that exists."""
        return self._find(keys)[1]

    def error(self, keys: KeyPath, message: str) -> InputError:
        name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
        return InputError(f"{self.path}:{self.line(keys)}: {f'`{name}`' if name else 'the file'} {message}")

    def _check_limits(self, text: str) -> None:
        """Counted on the events, before anything recurses or an alias is expanded."""
        values = size = 0
        anchored: dict[str, tuple[int, int, int]] = {}
        open_nodes: list[tuple[str | None, int, int]] = []
        deepest = [0]
        for event in yaml.parse(text, _Loader):
            height = 0
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append((event.anchor, values, size))
                deepest.append(0)
                values += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, values_before, size_before = open_nodes.pop()
                height = deepest.pop() + 1
                if anchor:
                    anchored[anchor] = (values - values_before, size - size_before, height)
            elif isinstance(event, yaml.ScalarEvent):
                values, size = values + 1, size + len(event.value)
                if event.anchor:
                    anchored[event.anchor] = (1, len(event.value), 0)
            elif isinstance(event, yaml.AliasEvent):
                endless = any(anchor == event.anchor for anchor, _, _ in open_nodes)
                more, longer, height = (
                    (MAX_VALUES, 0, 0) if endless else anchored.get(str(event.anchor), (0, 0, 0))
                )
                values, size = values + more, size + longer
            deepest[-1] = max(deepest[-1], height)
            if len(open_nodes) + height > MAX_DEPTH or values > MAX_VALUES or size > MAX_EXPANDED_BYTES:
                raise self._too_big(event.start_mark)

    def _too_big(self, mark: Any) -> InputError:
        return InputError(
            f"{self.path}:{mark.line + 1}: past the limit of {MAX_DEPTH} levels, {MAX_VALUES:,} values or 16 MiB, "
            "aliases expanded. Simplify the file."
        )

    def _build(self, node: yaml.Node) -> Any:
        here = f"{self.path}:{node.start_mark.line + 1}"
        if not node.tag.startswith(_TAG) or "python/" in node.tag:
            raise InputError(
                f"{here}: the tag `{node.tag}` is not supported. Quote text that starts with `!`."
            )
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._build_mapping(node)
        if node.tag.removeprefix(_TAG) not in ("int", "float", "bool", "null"):
            return node.value
        try:
            return self._scalars.construct_object(node)
        except (ValueError, KeyError, IndexError):
            return node.value

    def _build_mapping(self, node: yaml.MappingNode) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            here = f"{self.path}:{key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(
                    f"{here}: a key must be plain text. Quote text that starts with `{{` or `[`."
                )
            if key.tag == f"{_TAG}merge":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        raise InputError(f"{here}: `<<` merges mappings only. Point it at one.")
                    merged = {**self._build(source), **merged}
            elif key.value != key.value.strip(_INVISIBLE):
                raise InputError(f"{here}: the key {key.value!a} has an invisible character. Type it again.")
            elif key.value in own:
                raise InputError(f"{here}: `{key.value}` is given twice. Remove one, or join them.")
            else:
                own[key.value] = self._build(value)
        return {**merged, **own}

    def _find(self, keys: KeyPath) -> tuple[yaml.Node | None, int, list[str | int]]:
        """The deepest node on that path, its line, and the keys that exist. Names of union members are skipped."""
        node, found = self._root, []
        line = node.start_mark.line + 1 if node else 1
        for key in keys:
            if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
                label = node = node.value[key]
            elif isinstance(node, yaml.MappingNode) and (pair := _pair(node, key)):
                label, node = pair
            else:
                continue
            line = label.start_mark.line + 1
            found.append(key)
        return node, line, found

    def _restore_text(self, problem: ErrorDetails) -> bool:
        """Where text is wanted, `010`, `1.10` and `no` mean just that."""
        node, _, keys = self._find(problem["loc"])
        if problem["type"] != "string_type" or not isinstance(node, yaml.ScalarNode) or not keys:
            return False
        parent = self.data
        for key in keys[:-1]:
            parent = parent[key]
        changed = not isinstance(parent[keys[-1]], str)
        parent[keys[-1]] = node.value
        return changed

    def _explain(self, problem: ErrorDetails) -> str:
        if problem["type"] == "missing":
            *above, last = problem["loc"]
            keys, wanted = self._find(above)[2], str(last)  # A key that is there but empty is missing too.
            present = list(problem["input"]) if isinstance(problem["input"], dict) else []
            close = difflib.get_close_matches(wanted, present, n=1)
            remedy = f"Is `{close[0]}` a misspelling of it?" if close else "Add it."
            return str(self.error([*keys, wanted], f"is missing. {remedy}"))
        keys = self._find(problem["loc"])[2]
        said = problem["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
        return str(self.error(keys, f"{_REMEDIES.get(problem['type'], said)}."))


def _syntax_remedy(lines: str) -> str:
    if re.search(r"(?m)^```", lines):
        return "Remove the ``` lines that came with it."
    if re.search(r"(?m)^ *\t", lines):
        return "It is indented with a tab. Use spaces."
    if set(lines) & set(_INVISIBLE):
        return "This line or the one above has a no-break or invisible space. Replace it with a plain one."
    return "Check its indentation, and quote text that holds `: ` or put it in a `|` block."


def _pair(node: yaml.MappingNode, name: str | int) -> tuple[yaml.Node, yaml.Node] | None:
    for key, value in node.value:
        if key.value == name:
            return key, value
    for key, value in node.value:
        if key.tag == f"{_TAG}merge":
            for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                if pair := _pair(source, name):
                    return pair
    return None


def load_model(path: Path, model: type[Model]) -> Model:
    return YamlFile(path).load(model)
