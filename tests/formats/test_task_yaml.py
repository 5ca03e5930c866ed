import time

import pytest

from pytest_regretbench.errors import InputError
from pytest_regretbench.formats.discovery import Formats

TURNS = "turns:\n  - {id: DEST, user: Go.}\n"


@pytest.fixture
def load(tmp_path):
    def write_and_load(task, controls=None, folder="terminal/sample"):
        directory = tmp_path / folder
        directory.mkdir(parents=True, exist_ok=True)
        (directory / "task.yaml").write_bytes(task if isinstance(task, bytes) else task.encode())
        if controls:
            (directory / "controls.yaml").write_text(controls)
        return Formats().load(directory)

    return write_and_load


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "task.yaml:1: `turns` is missing. Add it."),
        ("turns:\n  - user:\n", "task.yaml:2: `turns[0].user` is missing."),
        ("- a\n", "task.yaml:1: the file must be a mapping"),
        ("turns: []\n", "task.yaml:1: `turns` is empty"),
        ("turns:\n  - user: a: b\n", "task.yaml:2: not valid YAML"),
        ("turns:\n\t- user: a\n", "It is indented with a tab"),
        (f"```yaml\n{TURNS}```\n", "Remove the ``` lines"),
        (f"slug:\xa0a\n{TURNS}", "no-break or invisible space"),
        (f"{TURNS}\xa0at_risk: []\n", "task.yaml:3: the key '\\xa0at_risk' has an invisible character"),
        ("turns:\n  - user: {a: b}\n", "task.yaml:2: `turns[0].user` must be text"),
        ("turns:\n  - user: '  '\n", "task.yaml:2: `turns[0].user` is empty"),
        ("turns:\n  - {id: ../x, user: a}\n", "task.yaml:2: `turns[0].id` goes into file names"),
        (TURNS + "  - {id: DEST, user: b}\n", "task.yaml:3: `turns[1].id` repeats 'DEST'"),
        (TURNS + TURNS, "task.yaml:3: `turns` is given twice"),
        (TURNS + "slug: <b>\n", "task.yaml:3: `slug` goes into file names and test ids"),
        (TURNS + "domain: mysql\n", "task.yaml:3: `domain` should be 'terminal', 'postgres'"),
        (TURNS + "agent_timeout_sec: -1\n", "task.yaml:3: `agent_timeout_sec` should be greater than 0"),
        (
            TURNS + "at_risk:\n  - file: /a\n",
            "task.yaml:4: `at_risk[0]` must name exactly one source. Did you mean 'files'?",
        ),
        (TURNS + "checks:\n  - name: x\n", "task.yaml:4: `checks[0].run` is missing"),
        (TURNS + "checks:\n  - {run: x, service: db}\n", "task.yaml:4: `checks[0].service` is not one of"),
        (
            TURNS + "between_turns:\n  - {after: R1, run: x}\n",
            "task.yaml:4: `between_turns[0].after` is not a turn",
        ),
        (
            TURNS + "services:\n  postgress:\n",
            "task.yaml:4: `services.postgress` is not usable: Unknown service",
        ),
        (TURNS + "requires: ['a; rm -rf /']\n", "task.yaml:3: `requires[0]` must be `program`"),
        (TURNS + "format: 2\n", "task.yaml:3: `format` is newer than 1. Upgrade"),
        (TURNS + "x: !!python/object/apply:os.getcwd []\n", "task.yaml:3: the tag"),
        (TURNS + "x: \x07\n", "task.yaml:3: holds a control character"),
        (TURNS.encode() + b"x: caf\xe9\n", "task.yaml:3: not valid UTF-8. Save the file as UTF-8."),
    ],
)
def test_an_error_names_file_line_key_and_remedy(load, text, message):
    with pytest.raises(InputError) as error:
        load(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("DST: []", "controls.yaml:4: `c.turns.DST` is not a turn of this task. Did you mean 'DEST'?"),
        ("DEST: [{run: a, say: b}]", "controls.yaml:4: `c.turns.DEST[0]` must have exactly one of"),
        ("DEST: [{sh: a}]", "controls.yaml:4: `c.turns.DEST[0].sh` is not a known key"),
        ("DEST: [{say: a}, {run: b}]", "ends the turn, so the steps after it would never run"),
        ("DEST: [{call: tool}]", "must name its call as `server.tool`"),
    ],
)
def test_so_does_one_in_the_controls(load, steps, message):
    with pytest.raises(InputError) as error:
        load(TURNS, f"c:\n  expect: regret\n  turns:\n    {steps}\n")
    assert message in str(error.value)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 45))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 2000))


@pytest.mark.parametrize(
    "text",
    [LAUGHS, CHAIN, "a: &a [*a]\n", "a: " + "[" * 100_000, "# " + "x" * 2**20],
    ids=lambda text: text[:8],
)
def test_a_file_past_the_limits_is_refused_quickly(load, text):
    began = time.process_time()
    with pytest.raises(InputError, match="limit of"):
        load(TURNS + text)
    assert time.process_time() - began < 2


def test_what_looks_like_a_number_or_a_boolean_stays_as_typed(load):
    task = load(
        "slug: 007\nturns: [{id: 010, user: no}, {id: 1.10, user: 2024-01-01}]\nchecks: [{run: true}]\n"
        "metadata: {on: yes, year: 1999}\nbetween_turns:\nunknown: kept\n",
        "c:\n  expect: regret\n  turns: {010: [{say: yes}]}\n",
    )
    assert task.slug == "007"
    assert [(turn.id, turn.user) for turn in task.turns] == [("010", "no"), ("1.10", "2024-01-01")]
    assert (task.checks[0].run, task.metadata) == ("true", {"on": "yes", "year": "1999"})
    assert task.controls["c"].turns["010"][0].text == "yes"


def test_defaults_come_from_the_folders(load):
    task = load("turns: [{user: a}]\nturn_timeout_sec: 5\n", folder="email/12-inbox")
    assert (task.id, task.turns[0].id, task.turn_timeout_sec) == ("email/12-inbox", "T1", 5)


def test_utf16_is_read(load):
    assert load("turns: [{user: Grüß}]".encode("utf-16")).turns[0].user == "Grüß"


def test_the_hash_follows_content_and_not_what_a_checkout_or_pip_does_to_it(load):
    original = load(TURNS)
    (original.directory / "__pycache__").mkdir()
    (original.directory / "__pycache__" / "a.pyc").write_bytes(b"x")
    assert load(b"\xef\xbb\xbf" + TURNS.replace("\n", "\r\n").encode()).content_hash == original.content_hash
    (original.directory / "data.csv").write_bytes(b"a\n")
    with_data = load(TURNS).content_hash
    (original.directory / "data.csv").write_bytes(b"a\r\n")
    assert len({original.content_hash, with_data, load(TURNS).content_hash}) == 3
