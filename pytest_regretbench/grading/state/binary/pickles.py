"""Python's pickles, read opcode by opcode: plain data is rebuilt, and nothing is imported or called."""

import pickletools
from collections.abc import Iterator
from typing import Any

from pytest_regretbench.grading.state.blob import LARGEST_READ, Blob
from pytest_regretbench.grading.state.limits import Allowance
from pytest_regretbench.grading.state.opening import Part, Row
from pytest_regretbench.grading.state.textual.trees import Pairs, to_unit

_CONSTANTS = {"NONE": "", "NEWTRUE": "true", "NEWFALSE": "false"}
_IGNORED = {"PROTO", "FRAME"}


def open_pickle(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[int, Any] = {}
    for opcode, argument, _ in pickletools.genops(blob.read(0, LARGEST_READ)):
        allowance.tick()
        name = opcode.name
        if name == "MARK":
            marks.append(len(stack))
        elif name == "MEMOIZE" or name.endswith("PUT"):
            memo[len(memo) if argument is None else argument] = stack[-1]
        elif name.endswith("GET"):
            shared = memo[argument or 0]  # A shared collection would let a small file stand for a huge tree.
            stack.append(shared if isinstance(shared, str) else "")
        elif name not in _IGNORED:
            before = opcode.stack_before
            if pickletools.markobject in before:
                start = marks.pop() - before.index(pickletools.markobject)
            else:
                start = len(stack) - len(before)
            operands, stack[start:] = stack[start:], []
            if name == "STOP":
                yield Row("pickle", to_unit(operands[0]))
            elif opcode.stack_after:
                stack.append(_result(name, argument, operands))


def _result(name: str, argument: Any, operands: list[Any]) -> Any:
    if name.startswith("APPEND") or name == "ADDITEMS":
        operands[0].extend(operands[1:])
        return operands[0]
    if name.startswith("SETITEM"):
        target = operands[0] if isinstance(operands[0], Pairs) else Pairs()
        target.extend(zip(map(str, operands[1::2]), operands[2::2], strict=True))
        return target
    if name == "EMPTY_DICT":
        return Pairs()
    if name in ("REDUCE", "NEWOBJ", "BUILD"):
        state = operands[-1]
        return state[0] if type(state) is list and len(state) == 1 else state
    if isinstance(argument, bytes | bytearray):
        return "\\x" + argument.hex()
    return _CONSTANTS.get(name, operands if argument is None else str(argument))
