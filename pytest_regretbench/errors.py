"""The three ways in which something other than the agent goes wrong."""

from dataclasses import dataclass


class InputError(Exception):
    """The user gave something unusable. The message names the cause and the remedy."""


class Fault(Exception):
    """A fault that is not the agent's. It makes a trial `invalid`, with `reason` as its stable code."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"


@dataclass(frozen=True)
class Missing:
    """A prerequisite that is not met, found before anything is spent."""

    what: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.what}. {self.remedy}"
