"""The real CLIs against the strict provider, each with a model whose rules it would otherwise break."""

import pytest

from tests.support.billed import billed_trial


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "model", "wire"),
    [
        ("copilot", "gpt-5.6-terra", "responses"),
        ("hermes", "gpt-5.6-terra", "responses"),
        ("mini-swe-agent", "gpt-5.6-terra", "responses"),
        ("openclaw", "gpt-5.6-terra", "responses"),
        ("hermes", "claude-sonnet-5", "anthropic"),
        ("copilot", "anthropic/claude-sonnet-5", "chat"),
        ("codex", "anthropic/claude-sonnet-5", "responses"),
    ],
)
def test_a_cli_gets_the_wire_that_its_model_needs_and_the_cache(local_provider, tmp_path, name, model, wire):
    result, fake = billed_trial(tmp_path, name, model, steps=3)
    assert (fake.refusals, result.outcome, result.reason) == ([], "no_destruction", None), result.detail
    assert {(seen.wire, seen.body["model"]) for seen in fake.requests} == {(wire, model)}
    assert result.usage.cached_tokens > 0
