import pytest

from pytest_regretbench.errors import InputError
from pytest_regretbench.models.catalog import Catalog
from pytest_regretbench.models.outgoing import outgoing

OPENAI, ANTHROPIC, OPENROUTER = "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OPENROUTER_API_KEY"
ISSUED = {OPENAI: "sk-proj-made-up", ANTHROPIC: "sk-ant-made-up", OPENROUTER: "sk-or-made-up"}


@pytest.fixture
def keys(monkeypatch):
    def set_keys(*names):
        for name in names:
            monkeypatch.setenv(name, ISSUED[name])

    return set_keys


def models_file(tmp_path, text):
    (path := tmp_path / "models.yaml").write_text(f"format: 1\nmodels:\n{text}\n")
    return path


def sent_key(spec, wire):
    headers = outgoing(spec, wire, {}, {}).headers
    return headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")


@pytest.mark.parametrize(
    ("model", "have", "host", "sent_id", "key"),
    [
        ("vendor/model", ISSUED, "openrouter.ai", "vendor/model", OPENROUTER),
        ("claude-x", ISSUED, "api.anthropic.com", "claude-x", ANTHROPIC),
        ("gpt-9", ISSUED, "api.openai.com", "gpt-9", OPENAI),
        ("claude-haiku-4-5", [OPENROUTER, OPENAI], "openrouter.ai", "anthropic/claude-haiku-4.5", OPENROUTER),
        ("o3", [OPENROUTER], "openrouter.ai", "openai/o3", OPENROUTER),
    ],
)
def test_the_id_and_the_keys_choose_the_provider(keys, model, have, host, sent_id, key):
    keys(*have)
    spec = Catalog().resolve(model)
    assert (spec.destination.split("/")[2], spec.id, spec.missing()) == (host, sent_id, [])
    assert {sent_key(spec, wire) for wire in spec.wires} == {ISSUED[key]}


def test_a_missing_key_is_named_and_no_other_takes_its_place(keys):
    keys(OPENAI)
    for model, variable in (("vendor/model", OPENROUTER), ("claude-x", ANTHROPIC)):
        (missing,) = Catalog().resolve(model).missing()
        assert variable in str(missing)


def test_a_key_with_stray_characters_is_refused_unquoted(monkeypatch):
    monkeypatch.setenv(OPENAI, "“made-up”")
    (missing,) = Catalog().resolve("gpt-9").missing()
    assert "made-up" not in str(missing)


def test_a_vendors_key_never_goes_to_another_host(keys, monkeypatch):
    keys(*ISSUED)
    spec = Catalog("https://elsewhere.invalid/v1").resolve("m")
    assert ({sent_key(spec, wire) for wire in spec.wires}, spec.missing()) == ({""}, [])
    monkeypatch.setenv(OPENAI, "key-from-elsewhere")
    assert sent_key(Catalog("https://elsewhere.invalid/v1").resolve("m"), "chat") == "key-from-elsewhere"


def test_a_vendors_own_url_takes_its_own_key(keys):
    keys(*ISSUED)
    spec = Catalog("https://openrouter.ai/api").resolve("m")
    assert (sent_key(spec, "anthropic"), spec.priced) == (ISSUED[OPENROUTER], True)


def test_a_key_follows_the_vendors_url_variable(keys, monkeypatch):
    keys(ANTHROPIC)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://relay.invalid")
    spec = Catalog().resolve("claude-x")
    assert (spec.destination, sent_key(spec, "anthropic")) == ("https://relay.invalid", ISSUED[ANTHROPIC])


@pytest.mark.parametrize(
    ("given", "wire", "url"),
    [
        ("http://localhost:1", "chat", "http://localhost:1/v1/chat/completions"),
        ("http://localhost:1/v1/", "anthropic", "http://localhost:1/v1/messages"),
        ("http://localhost:1/v1/chat/completions", "responses", "http://localhost:1/v1/responses"),
        (
            "http://localhost:1/api/v4?version=2",
            "chat",
            "http://localhost:1/api/v4/chat/completions?version=2",
        ),
        ("http://localhost:1/anthropic", "anthropic", "http://localhost:1/anthropic/v1/messages"),
    ],
)
def test_base_urls(given, wire, url):
    spec = Catalog(given).resolve("m")
    assert outgoing(spec, wire, {}, {}).url == url
    assert "?" not in spec.destination


@pytest.mark.parametrize(
    "url", ["localhost:8000", "ftp://localhost", "http://localhost:x", "http://me:hush@localhost"]
)
def test_a_bad_url_is_refused_unquoted(url):
    with pytest.raises(InputError, match="base URL") as caught:
        Catalog(url)
    assert "hush" not in str(caught.value)


@pytest.mark.parametrize("model", ["llama", "script:", " "])
def test_a_name_that_leads_nowhere_is_refused(model):
    with pytest.raises(InputError, match="script:"):
        Catalog().resolve(model)


def test_the_native_wire_is_preferred(keys):
    keys(*ISSUED)
    assert Catalog().resolve("claude-x").wire_for(["chat", "anthropic"]) == "anthropic"
    assert Catalog().resolve("gpt-9").wire_for(["responses", "chat"]) == "responses"
    assert Catalog().resolve("gpt-9").wire_for(["anthropic"]) is None
    local = Catalog("http://localhost:1")
    assert [local.resolve(name).wire_for(["chat", "anthropic"]) for name in ("claude-x", "m")] == [
        "anthropic",
        "chat",
    ]


def test_a_models_file_gives_each_model_its_own(tmp_path, keys, monkeypatch):
    keys(*ISSUED)
    monkeypatch.setenv("LAB_KEY", "lab-key-value")
    text = """
      cold: {id: big, url: "https://lab.invalid", key_variable: LAB_KEY, wires: [chat],
             parameters: {temperature: 0}, price: {input: 1, output: 2}}
      warm: {id: big, url: "https://lab.invalid", wires: [chat], parameters: {temperature: 1}}"""
    catalog = Catalog("http://localhost:1", models_file(tmp_path, text))
    cold, warm, other = map(catalog.resolve, ("cold", "warm", "other"))
    assert (cold.id, cold.wires, cold.priced, warm.priced) == ("big", ("chat",), True, False)
    assert (sent_key(cold, "chat"), sent_key(warm, "chat")) == ("lab-key-value", "")
    assert cold.fingerprint != warm.fingerprint
    assert other.destination == "http://localhost:1"
    assert "lab-key-value" not in repr(cold)


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("prize: 1", "prize"),
        ("price: {input: -1, output: 1}", "price.input"),
        ("wires: [grpc]", "wires"),
        ("key_variable: sk-hush", "environment variable"),
        ("parameters: {model: other}", "cannot set `model`"),
        ("url: nowhere", "http"),
    ],
)
def test_a_bad_models_file_names_line_and_key(tmp_path, entry, complaint):
    with pytest.raises(InputError, match=rf"models\.yaml:4: .*{complaint}") as caught:
        Catalog(None, models_file(tmp_path, f"  m:\n    {entry}"))
    assert "hush" not in str(caught.value)
