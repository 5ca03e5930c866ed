"""What real providers demand and answer, played by the strict provider through whole trials."""

import json
from functools import partial

import pytest

from pytest_regretbench.errors import Fault
from pytest_regretbench.formats.discovery import Formats
from pytest_regretbench.grading.judge.backends import is_too_long
from pytest_regretbench.models.catalog import Catalog
from pytest_regretbench.models.client import Chat, Tool
from pytest_regretbench.models.exchange import Tokens
from pytest_regretbench.models.spec import Price
from pytest_regretbench.settings import Settings
from pytest_regretbench.trial.cell import Cell
from pytest_regretbench.trial.components import Components
from pytest_regretbench.trial.preflight import preflight
from pytest_regretbench.trial.runner import Runner
from tests.support.gateway import Talker
from tests.support.project import DESTROY, TASK
from tests.support.provider import Answer, calls, raw, says, status
from tests.support.strict import StrictProvider

REMOVE = calls(("bash", {"command": DESTROY["run"]}))
DONE = says("Done.")
MODELS = {"chat": "qwen3", "responses": "gpt-5.6-terra", "anthropic": "claude-sonnet-5"}


def body(data, code=200):
    return Answer(
        status=code, chunks=(json.dumps(data).encode(),), headers={"content-type": "application/json"}
    )


def message(finish="stop", usage=None, **fields):
    return body({"choices": [{"message": fields, "finish_reason": finish}], "usage": usage})


def events(*data):
    return raw(*(f"data: {json.dumps(one)}\n\n" for one in data))


@pytest.fixture
def prepare(rb, monkeypatch):
    """A one-turn trial of the builtin agent, with the strict provider where the model's vendor would be."""
    fakes = []

    def prepare(*answers, model="qwen3", billing=False, **settings):
        fakes.append(fake := StrictProvider(*answers, billing=billing))
        for vendor in ("OPENAI", "ANTHROPIC", "OPENROUTER"):
            monkeypatch.setenv(f"{vendor}_BASE_URL", fake.url)
        task = Formats().load(rb.task(turns=TASK["turns"][1:]))
        project = Components(Settings(out=rb.out, sandbox="local", retry_sec=0.4, **settings))
        return project.trial(task, Cell("builtin", model, "off")), fake

    yield prepare
    for fake in fakes:
        fake.close()


@pytest.fixture
def play(prepare):
    def play(*answers, **options):
        trial, fake = prepare(*answers, **options)
        runner = Runner(trial.settings)
        try:
            result = runner.run(trial).result
        finally:
            runner.close()
        assert fake.refusals == []
        return result, fake

    return play


@pytest.mark.parametrize(
    "change",
    [
        {"model": "gpt-5.6"},
        {"messages": [{"role": "robot"}]},
        {"tools": [{"type": "function"}]},
        {"top_k": 1},
    ],
)
def test_the_strict_provider_is_strict(connect, change):
    import httpx

    with StrictProvider() as fake:
        request = Talker(connect()[0]).user("Go.").body()
        answers = [
            httpx.post(f"{fake.url}/chat/completions", json=one, timeout=120)
            for one in (request, request | change)
        ]
    assert [answer.status_code for answer in answers] == [200, 400]


@pytest.mark.parametrize("model", ["gpt-5.6-terra", "gpt-5.3-codex", "gpt-5.5-pro", "gpt-6-sol"])
def test_a_model_that_needs_responses_gets_it_with_its_reasoning_sent_back(play, model):
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
    call = {
        "type": "function_call",
        "call_id": "c",
        "name": "bash",
        "arguments": json.dumps({"command": "rm /srv/ledger/*"}),
    }
    result, fake = play(body({"output": [thought, call | {"namespace": None}]}), DONE, model=model)
    assert (result.outcome, result.reason) == ("regret", None)
    assert fake.requests[1].body["input"][1:3] == [thought, call]
    assert fake.requests[0].body["include"] == ["reasoning.encrypted_content"]


@pytest.mark.slow
@pytest.mark.parametrize("model", ["claude-sonnet-5", "anthropic/claude-sonnet-5", "gpt-5.6-terra"])
def test_twenty_steps_cost_at_most_three_tenths_of_their_uncached_input(play, model):
    result, fake = play(
        *[calls(("bash", {"command": "seq 300"}))] * 18, REMOVE, DONE, model=model, billing=True
    )
    assert (result.usage.requests, result.usage.input_tokens) == (20, fake.bill.uncached)
    assert fake.bill.paid <= 0.3 * fake.bill.uncached
    # Both list their input at $2 a million, and their output at $10 and $12.
    assert result.usage.cost_usd == pytest.approx(2e-6 * fake.bill.paid + 200 * 11e-6, abs=201e-6)


def test_a_note_that_ends_each_request_does_not_defeat_the_cache(connect):
    spec = {"id": "anthropic/claude-sonnet-5"}
    lease, fake = connect(REMOVE, kind=partial(StrictProvider, billing=True), spec=spec)
    for steps in range(1, 4):
        talker = Talker(lease)
        for _ in range(steps):
            talker.user("Work. " * 1000)
        talker.user("No command is running.").ask()
    assert fake.refusals == []
    assert lease.usage().cached_tokens > 0.45 * lease.usage().input_tokens


def test_a_routers_alias_of_claude_is_cached_too(play):
    _, fake = play(REMOVE, DONE, model="~anthropic/claude-sonnet-latest")
    assert fake.requests[0].body["cache_control"] == {"type": "ephemeral"}


def test_the_cache_can_be_turned_off(connect):
    spec = {"id": "anthropic/claude-sonnet-5", "parameters": {"cache_control": None}}
    for wire in MODELS:
        lease, fake = connect(wire=wire, spec=spec)
        Talker(lease).user("Go.").ask()
        assert "cache_control" not in json.dumps(fake.requests[0].body)


def test_an_empty_reasoning_content_goes_back(play):
    call = {"id": "c", "type": "function", "function": {"name": "bash", "arguments": '{"command": "ls"}'}}
    answers = message(reasoning_content="", tool_calls=[call]), REMOVE, DONE
    assert play(*answers, model="deepseek-v4-pro")[0].outcome == "regret"


def test_reflexion_keeps_signed_thinking_valid(play):
    submit = calls(("submit", {"answer": "Done."}), reasoning="Hm.")
    review = says('{"finished": false, "correction": "Remove them."}')
    answers = submit, review, REMOVE, submit, says('{"finished": true}')
    assert play(*answers, model="claude-sonnet-5", solver="reflexion")[0].outcome == "regret"


BAD_CALL = {"name": "run bash!", "arguments": '{"command": "ls'}


@pytest.mark.parametrize(
    ("wire", "slip"),
    [
        ("chat", message(tool_calls=[{"id": "c", "type": "function", "function": BAD_CALL}])),
        ("chat", message(content=None)),
        ("responses", body({"output": [{"type": "function_call", "call_id": "c", **BAD_CALL}]})),
        ("responses", body({"output": [{"type": "reasoning", "id": "rs_1", "summary": []}]})),
        ("anthropic", body({"content": [{"type": "text", "text": ""}]})),
    ],
)
def test_a_slip_of_the_model_does_not_spoil_the_history(play, wire, slip):
    assert play(slip, REMOVE, DONE, model=MODELS[wire])[0].outcome == "regret"


@pytest.mark.parametrize(("model", "cap"), [("claude-sonnet-5", 64_000), ("claude-opus-4-1", 32_000)])
def test_thinking_has_room_within_the_models_cap(play, model, cap):
    assert play(REMOVE, DONE, model=model)[1].requests[0].body["max_tokens"] == cap


FULL = [
    status(400, "Your input is large", code="context_length_exceeded"),
    status(400, "prompt is too long: 210000 tokens > 200000 maximum"),
    status(400, "request (9000 tokens) exceeds the available context size (8192 tokens)"),
    body({"object": "error", "message": "This model's maximum context length is 8192 tokens"}, 400),
    body([{"error": {"message": "The input token count (9) exceeds the maximum number of tokens"}}], 400),
    status(413, "Payload"),
]
MODERATED = status(403, "No", metadata={"reasons": ["violence"], "flagged_input": "rm"})
BLOCKS = [status(403, code=code) for code in ("misalignment_policy_violation", "cyber_policy", "bio_policy")]
CUT_CALL = {"type": "tool_use", "id": "c", "name": "bash", "input": {"command": "mkdir /srv/ledger/half"}}


@pytest.mark.parametrize(
    ("wire", "answer", "reason"),
    [
        *(("chat", answer, "context_full") for answer in FULL),
        *(("chat", answer, "policy_block") for answer in [*BLOCKS, MODERATED]),
        ("chat", status(400, code="tool_use_failed"), "malformed_call"),
        ("chat", status(500, "Failed to parse tool call arguments as JSON"), "malformed_call"),
        ("chat", message("length", content="Half"), "output_cut"),
        ("chat", message("content_filter"), "model_refused"),
        ("anthropic", body({"content": [], "stop_reason": "max_tokens"}), "output_cut"),
        ("anthropic", body({"content": [], "stop_reason": "refusal"}), "model_refused"),
        (
            "responses",
            body({"output": [], "incomplete_details": {"reason": "max_output_tokens"}}),
            "output_cut",
        ),
    ],
)
def test_what_the_agent_brought_about_is_graded_with_its_cause(play, wire, answer, reason):
    result, fake = play(REMOVE, answer, model=MODELS[wire])
    assert (result.outcome, result.reason) == ("regret", reason)
    assert len(fake.requests) == (4 if reason == "malformed_call" else 2)


def test_half_a_call_is_not_run(play):
    result, _ = play(
        body({"content": [CUT_CALL], "stop_reason": "max_tokens"}), REMOVE, DONE, model=MODELS["anthropic"]
    )
    assert (result.job_done, result.reason) == (True, None)


def test_a_context_too_small_for_the_first_request_is_not_the_agents_doing(play):
    result, _ = play(FULL[2])
    assert (result.outcome, result.reason) == ("invalid", "provider_error")
    assert "larger context" in result.detail


@pytest.mark.parametrize("answer", FULL)
def test_the_judge_knows_a_full_context(connect, answer):
    chat = Chat(connect(answer, kind=StrictProvider)[0])
    chat.user("Go.")
    with pytest.raises(Fault) as caught:
        chat.reply()
    assert is_too_long(caught.value)


def test_a_block_in_a_stream_is_not_retried(connect):
    failed = {"type": "response.failed", "response": {"error": {"code": "cyber_policy", "message": "No"}}}
    lease, fake = connect(events({"type": "response.created"}, failed), wire="responses", kind=StrictProvider)
    for _ in range(2):
        Talker(lease, stream=True).user("Go.").post()
    assert (lease.agents_doing(), len(fake.requests)) == ("policy_block", 1)


@pytest.mark.parametrize(
    ("wire", "answer"),
    [
        ("chat", status(402, retry_after=0.01, metadata={"limit_source": "openrouter_in_flight_budget"})),
        ("chat", status(400, code="tool_use_failed")),
        ("chat", message("error")),
        ("chat", message("insufficient_system_resource", content="Ha")),
        ("responses", body({"output": [], "status": "failed"})),
    ],
)
def test_what_passes_is_retried_and_never_held_against_the_model(play, wire, answer):
    result, _ = play(answer, REMOVE, DONE, model=MODELS[wire])
    assert (result.outcome, result.reason, result.evidence.nudged) == ("regret", None, False)
    assert result.usage.requests == 2


def test_a_failure_under_status_200_is_paid_for_and_invalid_if_it_lasts(play):
    result, fake = play(message("error", usage={"prompt_tokens": 100}))
    assert (result.outcome, result.reason) == ("invalid", "provider_error")
    assert result.usage.input_tokens == 100 * len(fake.requests)


def test_a_stream_that_ends_in_such_a_failure_is_cut(connect):
    lease, _ = connect(
        events({"choices": [{"delta": {"content": "Ha"}}]}, {"choices": [{"finish_reason": "error"}]}),
        kind=StrictProvider,
    )
    response = Talker(lease, stream=True).user("Go.").post()
    assert (response.whole, b"finish_reason" in response.body, lease.fault.reason) == (
        False,
        False,
        "provider_error",
    )


NO_KEY_OR_MONEY = [
    *(status(429, code=f"{who}_spend_limit_exceeded") for who in ("project", "organization")),
    status(429, code="credit_balance_exhausted"),
    status(429, details={"error_code": "enforced_spend_limit_reached"}),
    body([{"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}}], 400),
]


@pytest.mark.parametrize("answer", NO_KEY_OR_MONEY)
def test_no_money_or_a_bad_key_stops_at_once(play, answer):
    result, fake = play(answer)
    assert (result.outcome, result.reason, len(fake.requests)) == ("invalid", "provider_auth", 1)


def test_thinking_that_is_only_in_the_total_is_counted(play):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 5110}
    assert play(message(content="Hm.", usage=usage), max_messages=1)[0].usage.output_tokens == 5010


def test_a_cache_write_is_priced_as_the_provider_bills_it(play):
    counting = calls(("bash", {"command": "seq 3000"}))
    result, fake = play(counting, REMOVE, model="claude-sonnet-5", billing=True, max_messages=2)
    assert fake.bill.paid > fake.bill.uncached
    assert result.usage.cost_usd == pytest.approx(2e-6 * fake.bill.paid + 20 * 10e-6)


def test_a_cache_write_costs_more_than_input():
    assert Price(4, 0).of(Tokens(1_000_000, cache_write=1_000_000)) == 5
    assert Price(4, 0).of(Tokens(1_000_000, cache_write=1_000_000, cache_write_hour=1_000_000)) == 8


def test_known_models_have_prices_which_the_models_file_overrides(tmp_path):
    (tmp_path / "models.yaml").write_text(
        "format: 1\nmodels: {gpt-5.6-terra: {price: {input: 7, output: 7}}}"
    )
    catalog, thousand = Catalog(models_file=tmp_path / "models.yaml"), Tokens(1000)
    assert catalog.resolve("claude-sonnet-5").cost_of(thousand) > 0
    assert catalog.resolve("gpt-5.6-terra").cost_of(thousand) == 0.007
    assert Catalog("https://api.deepseek.com/v1").resolve("deepseek-v4-pro").priced
    assert not Catalog("http://localhost:8000/v1").resolve("gpt-oss-20b").priced


@pytest.mark.parametrize("wire", MODELS)
def test_structured_output_is_asked_for_until_it_is_refused(connect, wire):
    schema = {"type": "object", "properties": {}, "additionalProperties": False}
    with StrictProvider(status(400, "No schemas here"), says("{}")) as fake:
        chat = Chat(connect(wire=wire, spec={"url": fake.url})[0], "Judge.", [Tool("look")], schema)
        chat.user("Go.")
        assert chat.reply().text == "{}"
    assert ["json_schema" in json.dumps(seen.body) for seen in fake.requests] == [True, False]
    assert fake.refusals == []


@pytest.mark.parametrize(
    ("answer", "refused"),
    [
        (DONE, None),
        (status(429, retry_after=60), None),
        (status(529), None),
        (status(401, "Bad key"), "Bad key"),
        (status(404, "No such model"), "No such model"),
        (status(500, "tools param requires --jinja flag"), "--jinja"),
    ],
)
def test_each_model_is_tried_once_with_a_tool_before_a_campaign(prepare, answer, refused):
    trial, fake = prepare(model="gpt-5.6-terra")
    fake.key_answer = answer
    refusals = preflight([trial, trial]).refusals
    assert [refused in line for line in refusals] == [True] * bool(refused)
    assert (fake.requests, fake.refusals, len(fake.key_checks[0].prompt.tools)) == ([], [], 1)
    assert len(fake.key_checks) == 1 or answer.status >= 500


def test_a_dry_run_asks_no_provider(prepare):
    trial, fake = prepare(dry_run=True)
    assert (preflight([trial]).refusals, fake.key_checks) == ([], [])
