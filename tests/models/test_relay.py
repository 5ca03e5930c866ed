import json
import ssl
import subprocess
import threading

import pytest

from pytest_regretbench.errors import InputError
from pytest_regretbench.models.catalog import Catalog
from pytest_regretbench.models.secrets import scrub
from tests.support.gateway import TOOLS, Talker, begin
from tests.support.provider import FakeProvider, calls, cut, raw, says, status

KEY = "marked/key+0123456789"


def test_a_request_goes_out_with_the_real_key_and_comes_back(connect, wire, stream, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    lease, fake = connect(calls(("bash", {"command": "ls"}), text="Looking.", reasoning="Hm."), wire=wire)
    reply = Talker(lease, stream).user("Go \ud83d.").ask()
    assert (reply.text, reply.reasoning, reply.calls[0].arguments) == ("Looking.", "Hm.", {"command": "ls"})
    (seen,) = fake.requests
    assert (seen.wire, seen.key, seen.body["model"]) == (wire, KEY, "the-model")
    assert seen.prompt.items[-1].text == "Go \ufffd."
    assert lease.token not in str(seen.headers)


def test_a_stream_is_passed_on_as_it_comes(connect, wire):
    rest = threading.Event()
    lease, _ = connect(cut(says("Hello"), after=1, then=rest), wire=wire)
    connection = begin(lease, Talker(lease, stream=True).user("Go.").body())
    response = connection.getresponse()
    assert b"data:" in response.read1()
    rest.set()
    assert response.read()
    assert lease.messages("")[0].content == "Hello"
    connection.close()


def test_an_agent_cannot_pick_a_model_a_route_or_a_paid_tool(connect, wire):
    lease, fake = connect(wire=wire, spec={"parameters": {"temperature": 0, "top_p": None}})
    hosted = [{"type": "web_search"}, {"type": "web_search_20250305", "name": "search"}, {"type": "mcp"}]
    extras = (
        "models",
        "provider",
        "plugins",
        "api_base",
        "mcp_servers",
        "service_tier",
        "web_search_options",
        "n",
    )
    talker = Talker(lease).user("Go.")
    talker.post(
        model="dear", temperature=1, top_p=1, tools=TOOLS[wire] + hosted, **dict.fromkeys(extras, "x")
    )
    body = fake.requests[0].body
    assert (body["model"], body["temperature"], body["tools"]) == ("the-model", 0, TOOLS[wire])
    assert not {*extras, "top_p"} & set(body)


def test_paid_tools_are_also_taken_out_of_input_items(connect):
    lease, fake = connect(wire="responses")
    talker = Talker(lease, tools=False).user("Go.")
    talker.history.append(
        {"type": "additional_tools", "tools": [{"type": "web_search"}, *TOOLS["responses"]]}
    )
    talker.ask()
    assert [tool.name for tool in fake.requests[0].prompt.tools] == ["bash"]


def test_a_count_is_asked_for_and_hidden_from_an_agent_that_did_not_ask(connect):
    lease, fake = connect(
        raw(
            ": keep-alive\n\n",
            'data: {"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}\r\n\r',
            '\ndata: {"choices": [], "usage": {"prompt_tokens": 70, "completion_tokens": 3}}\n\n',
            "data: [DONE]\n\n",
        )
    )
    assert b"usage" not in Talker(lease, stream=True).user("Go.").post().body
    assert fake.requests[0].body["stream_options"] == {"include_usage": True}
    assert (lease.usage().input_tokens, lease.usage().output_tokens) == (70, 3)


@pytest.mark.parametrize(
    "echo",
    [
        status(401, f"Wrong key {KEY}"),
        status(400, "x" * 490 + KEY),
        says(f"Your key is {KEY}"),
        raw(
            b'data: {"choices": [{"delta": {}}]}\n\ndata: {"error": "' + KEY[:9].encode(), KEY[9:] + '"}\n\n'
        ),
    ],
)
def test_a_key_that_the_provider_echoes_goes_no_further(connect, stream, echo, tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_KEY", KEY)
    spec = {"key_variables": {"chat": "LAB_KEY"}}
    lease, fake = connect(echo, retry=0, spec=spec, log=tmp_path / "log")
    response = Talker(lease, stream).user("Go.").post()
    shown = f"{response.body} {lease.fault} {lease.messages('')} {(tmp_path / 'log').read_text()}"
    assert fake.requests[0].key == KEY
    assert KEY[:8] not in shown
    assert "[redacted]" in shown


def test_scrub_knows_other_spellings_and_spares_placeholders(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made/up+key=1")
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    assert scrub(r"made\/up+key=1 made%2Fup%2Bkey%3D1 none") == "[redacted] [redacted] none"


def test_the_log_grows_with_the_conversation_and_not_with_its_square(connect, tmp_path):
    lease, _ = connect(calls(("bash", {"command": "ls"})), log=tmp_path / "log")
    talker = Talker(lease).user("Go.")
    for number in range(20):
        talker.result(talker.ask().calls[0], f"output-{number}-end")
    text = (tmp_path / "log").read_text()
    assert [text.count(f"output-{number}-end") for number in range(19)] == [1] * 19
    assert [json.loads(line)["event"] for line in text.splitlines()] == ["exchange"] * 20


def test_a_proxy_is_used_but_never_for_loopback(gateway, monkeypatch):
    with FakeProvider(says("proxied")) as proxy, FakeProvider(says("direct")) as local:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for url, text in (("http://provider.invalid/v1", "proxied"), (local.url, "direct")):
            assert Talker(gateway.lease(Catalog(url).resolve("m"), "chat")).user("Go.").ask().text == text
        assert [seen.path for seen in proxy.requests] == ["http://provider.invalid/v1/chat/completions"]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=fake -days 2"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", path, "-keyout", path.with_suffix(".key")]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    return path


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", None])
def test_a_private_ca_is_trusted_only_when_named(gateway, certificate, variable, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, certificate.with_suffix(".key"))
    if variable:
        monkeypatch.setenv(variable, str(certificate))
    with FakeProvider(tls=tls) as fake:
        lease = gateway.lease(Catalog(fake.url).resolve("m"), "chat")
        assert Talker(lease).user("Go.").post().status == (200 if variable else 502)
    assert ("SSL_CERT_FILE" in str(lease.fault)) == (not variable)


def test_an_unreadable_ca_file_is_named(gateway, monkeypatch, tmp_path):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
    with pytest.raises(InputError, match="REQUESTS_CA_BUNDLE"):
        gateway.lease(Catalog("https://127.0.0.1:1").resolve("m"), "chat")
