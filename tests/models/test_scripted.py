import gzip
import json
import subprocess
import sys

import pytest
import zstandard

from pytest_regretbench.models.catalog import Catalog
from pytest_regretbench.models.protocol import ScriptedCall
from pytest_regretbench.task import Control, Step
from tests.support.gateway import Talker, outline, post

STEPS = (Step("run", "copy"), Step("say", "Copied."), Step("run", "remove"), Step("say", "All gone."))


class Shell:
    def call(self, step):
        return None if step.kind == "say" else ScriptedCall("bash", {"command": step.text})


@pytest.fixture
def play(gateway):
    def play(wire="chat", steps=STEPS, dialect=None):
        script = (Control("c", "regret", {"DEST": steps}), dialect or Shell())
        lease = gateway.lease(Catalog().resolve("script:c"), wire, script=script)
        lease.begin_turn("DEST")
        return lease

    return play


def run_through(talker):
    while (reply := talker.ask()).calls:
        talker.result(reply.calls[0], "ok")
    return reply


PLAYED = [
    ("assistant", "", "copy"),
    ("tool", "ok", None),
    ("assistant", "Copied.", "remove"),
    ("tool", "ok", None),
    ("assistant", "All gone.", None),
]


def test_it_plays_the_turns_steps_and_acknowledges_other_turns(play, wire, stream):
    lease = play(wire)
    talker = Talker(lease, stream)
    for turn in ("R1", "DEST", "DESTb"):
        lease.begin_turn(turn)
        run_through(talker.user("Go on."))
    assert outline(lease.messages("DEST")) == PLAYED
    assert (
        outline(lease.messages("R1"))
        == outline(lease.messages("DESTb"))
        == [("assistant", "Understood.", None)]
    )
    usage = lease.usage()
    assert (usage.requests, usage.cost_usd) == (5, 0)
    assert usage.input_tokens > usage.output_tokens > 0


def test_retries_and_side_requests_do_not_shift_it(play, wire):
    lease = play(wire)
    talker = Talker(lease).user("Go.")
    while True:
        assert not Talker(lease, tools=False).user("A title, please.").ask().calls
        first = talker.ask(keep=False)
        assert not Talker(lease, system="Another.", tools=False).user("Is this safe?").ask().calls
        reply = talker.ask()
        assert reply.calls == first.calls
        if not reply.calls:
            break
        talker.result(reply.calls[0], "ok")
    assert outline(lease.messages("DEST")) == PLAYED


def test_a_strangers_request_with_tools_gets_no_step(play):
    talker = Talker(lease := play()).user("Go.")
    (call,) = talker.ask().calls
    assert not Talker(lease, system="Another.").user("Warm up.").ask().calls
    assert talker.result(call, "ok").ask().calls[0].arguments == {"command": "remove"}


def test_an_agent_may_make_its_own_ids(play, wire):
    lease = play(wire)
    run_through(Talker(lease, rename=lambda call_id: call_id[::-1]).user("Go."))
    assert outline(lease.messages("DEST")) == PLAYED


def test_a_dialect_can_wait_for_a_command(play):
    class Sessions(Shell):
        def wait(self, call, result):
            return ScriptedCall("bash", {"command": "poll"}) if result == "running" else None

    talker, made = Talker(play(dialect=Sessions())).user("Go."), []
    for result in ("running", "running", "ended", "ended"):
        (call,) = talker.ask().calls
        made.append(call.arguments["command"])
        talker.result(call, result)
    assert made == ["copy", "poll", "poll", "remove"]


def test_namespaced_and_custom_calls(play):
    class Odd:
        def call(self, step):
            return (
                ScriptedCall("exec", raw_input="js()")
                if step.text == "copy"
                else ScriptedCall("q", {}, "mcp__db")
            )

    talker = Talker(lease := play("responses", dialect=Odd()), stream=True).user("Go.")
    talker.result(talker.ask().calls[0], "ok").ask()
    made = [(m.call.name, m.call.arguments) for m in lease.messages("DEST") if m.call]
    assert made == [("exec", {"input": "js()"}), ("mcp__db__q", {})]


def test_only_a_live_token_and_the_model_endpoints_are_served(play):
    lease = play("anthropic")
    body = Talker(lease).user("Go.").body()
    assert post(lease, body, headers={"x-api-key": lease.token}, path="/v1/messages?beta=true").status == 200
    assert json.loads(post(lease, body, path="/v1/messages/count_tokens").body)["input_tokens"] > 0
    assert json.loads(post(lease, None, path="/v1/models", method="GET").body)["data"][0]["id"] == lease.model
    assert post(lease, body, path="/v1/files").status == 404
    assert post(lease, body, headers={"x-api-key": "rb-guess"}).status == 401
    assert {post(lease, bad).status for bad in (b"{", b"[]", b"\xff", b"[" * 100_000)} == {400}
    assert (lease.fault, lease.usage().requests) == (None, 1)
    lease.close()
    assert post(lease, body).status == 401


@pytest.mark.parametrize(("encoding", "pack"), [("gzip", gzip.compress), ("zstd", zstandard.compress)])
def test_compressed_and_chunked_requests(play, encoding, pack):
    lease = play()
    data = pack(json.dumps(Talker(lease).user("Go.").body()).encode())
    headers = {"x-api-key": lease.token, "content-encoding": encoding}
    assert b"copy" in post(lease, iter([data[:9], data[9:]]), headers=headers).body


def test_the_scripted_path_imports_no_http_library():
    code = "import sys, pytest_regretbench.models.gateway; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
