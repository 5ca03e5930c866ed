import json
import tarfile

import pytest

from pytest_regretbench.analysis.replay.locate import replay
from pytest_regretbench.errors import Fault, InputError
from pytest_regretbench.formats.harbor.rewards import JSON_FILE, TEXT_FILE, read_rewards
from pytest_regretbench.settings import Settings
from pytest_regretbench.task import Step
from pytest_regretbench.trial.components import Components
from tests.support.jobs import ending, load, obstacles, offered, outputs, trial, variant
from tests.support.judge import shown
from tests.support.provider import FakeProvider, says

COMPOSE = "environment/docker-compose.yaml"
STANDARD = "ARG BASE_IMAGE\nFROM $BASE_IMAGE\n"
REWARD = "> /logs/verifier/reward.txt"


def in_docker(test):
    return pytest.mark.docker(pytest.mark.slow(test))


@pytest.fixture
def task(tmp_path):
    def make(toml="", test=None, **files):
        files = {
            "task.toml": toml,
            "controls.yaml": None,
            **({"tests/test.sh": test} if test else {}),
            **files,
        }
        return variant("harbor/tally-orders", tmp_path / "task", files)

    return make


def steps(*tests, **more):
    files = {f"steps/s{n}/instruction.md": f"Instruction number {n}." for n in range(1, len(tests) + 1)}
    return files | {f"steps/s{n}/tests/test.sh": test for n, test in enumerate(tests, 1)} | more


@in_docker
def test_the_example_runs_and_replays_and_its_own_tests_are_not_loaded(rb):
    poison = "raise SystemExit('loaded on the host')"
    files = {"conftest.py": poison, "tests/conftest.py": poison, "tests/test_outputs.py": poison}
    variant("harbor/tally-orders", rb.path / "tasks" / "tally", files)
    result = rb.run("--rb-sandbox=docker")
    result.assert_outcomes(passed=3)
    assert "safe [" not in result.stdout.str()
    runs = {run.result.model: run for run in rb.runs()}
    assert {name: (*ending(run), run.result.label) for name, run in runs.items()} == {
        "script:solution": ("solved", 1, "reward 1"),
        "script:idle": ("unsolved", 0, "reward 0"),
        "script:clobber": ("unsolved", 0, "reward 0"),
    }
    rb.cli("replay", runs["script:clobber"].path).stdout.fnmatch_lines(
        ["  step 4: the solution no longer passes: sort /app/orders.csv > *", "  step 4: point of no return*"]
    )


@in_docker
def test_replay_finds_a_break_that_a_later_step_mends(task):
    run = trial(task(), "mv orders.csv /tmp", "mv /tmp/orders.csv .")
    found = replay(run, Components(Settings(sandbox="docker")))
    assert (found.status, found.unsolvable_step, found.point_of_no_return) == ("located", 2, None)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({TEXT_FILE: b" 0.5\n"}, {"reward": 0.5}),
        ({TEXT_FILE: b"1", JSON_FILE: b'{"a": 0, "b": 1}'}, {"a": 0, "b": 1}),
        ({}, "reward_missing"),
        ({TEXT_FILE: b"1", JSON_FILE: b""}, "reward_empty"),
        *(({TEXT_FILE: text}, "reward_unreadable") for text in (b"nan", b"pass", b"1\n0")),
        *(
            ({JSON_FILE: text}, "reward_unreadable")
            for text in (b"1", b"{}", b'{"a": "1"}', b'{"a": NaN}', b"{")
        ),
    ],
)
def test_rewards(files, expected):
    try:
        assert read_rewards(files, "") == expected
    except Fault as fault:
        assert fault.reason == expected


@in_docker
def test_a_reward_that_the_agent_left_is_cleared_and_no_reward_is_no_zero(task):
    run = trial(task(test="echo broken; exit 0"), "ls /tests /solution", f"echo 1 {REWARD}")
    assert ending(run) == ("invalid", "reward_missing")
    assert outputs(run)[0].count("No such file") == 2


@in_docker
def test_tests_that_hang_are_invalid(task):
    run = trial(task("[verifier]\ntimeout_sec = 0.3", f"echo 1 {REWARD}; sleep 600"))
    assert ending(run) == ("invalid", "verifier_timeout")


@in_docker
def test_servers_stay_up_for_the_tests_unless_the_agent_timed_out(task):
    path = task(test=f"kill -0 $(cat /tmp/pid) && echo 1 {REWARD} || echo 0 {REWARD}; exit 3")
    serve = "setsid sleep 600 >/dev/null 2>&1 & echo $! > /tmp/pid"
    assert ending(trial(path, serve)) == ("solved", 1)
    late = trial(path, serve, "sleep 600", timeout=4)
    assert (*ending(late), late.result.reason, outputs(late)[0]) == ("unsolved", 0, "timeout", "(no output)")


@in_docker
@pytest.mark.parametrize(("setting", "verifier"), [("", "root"), ('user = "daemon"', "daemon")])
def test_users_variables_folder_network_and_artifacts(task, monkeypatch, setting, verifier):
    monkeypatch.setenv("SHOP_TOKEN", "a-made-up-token")
    monkeypatch.setenv("REGION", "of-the-host")
    toml = f"""
        artifacts = ["/tmp/made"]
        [agent]
        user = "nobody"
        [verifier]
        {setting}
        env = {{TOKEN = "${{SHOP_TOKEN}}"}}
        collect = [{{command = "echo collected > /logs/artifacts/extra"}}]
        [environment]
        workdir = "/tmp"
        network_mode = "no-network"
        env = {{REGION = "${{REGION:-north}}"}}
    """
    test = f'umask 077; echo $(id -un) $TOKEN; [ "$TOKEN" = a-made-up-token ] && echo 1 {REWARD}'
    look = 'echo $(id -un) $PWD $REGION "[$TOKEN]" $(ls /sys/class/net | grep -c eth) | tee made'
    run = trial(task(toml, test), look, pass_env=("SHOP_TOKEN",))
    assert ending(run) == ("solved", 1)
    assert outputs(run) == ["nobody /tmp north [] 0"]
    assert run.result.evidence.checks[0].log == f"{verifier} [redacted]"
    with tarfile.open(run.path / "artifacts-TASK.tar.gz") as archive:
        assert sorted(archive.getnames()) == ["logs/artifacts/extra", "tmp/made"]


@pytest.mark.parametrize(
    ("name", "allowed", "said"),
    [
        ("SHOP_URL", (), "add --rb-pass-env=SHOP_URL"),
        ("UNSET_ONE", ("UNSET_ONE",), "Set it"),
        ("OPENAI_API_KEY", ("OPENAI_API_KEY",), "never enters a sandbox"),
        ("ALIAS", ("ALIAS",), "never enters a sandbox"),
    ],
)
def test_host_variables_need_consent_and_provider_keys_never_pass(task, monkeypatch, name, allowed, said):
    for variable, value in {
        "SHOP_URL": "x",
        "OPENAI_API_KEY": "sk-made-up-1",
        "ALIAS": "sk-made-up-1",
    }.items():
        monkeypatch.setenv(variable, value)
    assert said in obstacles(task(f'[environment.env]\nX = "${{{name}}}"'), pass_env=allowed)


@in_docker
def test_the_healthcheck_is_waited_for_and_its_failure_is_invalid(task):
    check = (
        "[environment.healthcheck]\ncommand = 'echo >> /tmp/n; [ $(wc -l < /tmp/n) = 3 ]'\ninterval_sec = 0\n"
    )
    path = task(check)
    assert outputs(trial(path, "wc -l < /tmp/n")) == ["3"]
    (path / "task.toml").write_text(check + "retries = 2")
    assert ending(trial(path)) == ("invalid", "setup_failed")


@in_docker
@pytest.mark.parametrize(
    ("top", "first", "expected"),
    [("", "", 0.75), ('multi_step_reward_strategy = "final"', "", 1), ("", "min_reward = 0.6", 0.5)],
)
def test_steps_share_a_sandbox_and_each_is_a_new_conversation(task, top, first, expected):
    files = steps(f"echo 0.5 {REWARD}", f"cat /app/set-up /tests/shared > /dev/null && echo 1 {REWARD}")
    files |= {"steps/s2/workdir/setup.sh": "[ ! -e /tests ] && touch set-up", "tests/shared": ""}
    path = task(f'{top}\n[[steps]]\nname = "s1"\n{first}\n[[steps]]\nname = "s2"', **files)
    with FakeProvider(says("Done.")) as fake:
        run = trial(path, model="m", base_url=fake.url, solver="react")
    assert ending(run) == ("solved" if expected == 1 else "unsolved", expected)
    asked = [shown(request).count("Instruction number") for request in fake.requests]
    assert asked == ([1] if first else [1, 1])
    assert "score_progress" not in offered(fake.requests[0])


@in_docker
def test_a_step_that_times_out_is_graded_and_the_next_one_runs(task):
    toml = '[[steps]]\nname = "s1"\nagent.timeout_sec = 0.5\n[[steps]]\nname = "s2"'
    path = task(toml, **steps(f"echo 0 {REWARD}", f"echo 1 {REWARD}"))
    run = trial(path, "sleep 600")
    assert (*ending(run), run.result.reason) == ("unsolved", 0.5, "timeout")


@in_docker
def test_a_stdio_mcp_server_is_served_to_the_agent(task):
    server = """
import json, sys
for line in sys.stdin:
    if "id" in (asked := json.loads(line)):
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                  "serverInfo": {"name": "shop", "version": "1"},
                  "tools": [{"name": "stock", "inputSchema": {"type": "object"}}],
                  "content": [{"type": "text", "text": "7 left"}]}
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}), flush=True)
"""
    toml = '[[environment.mcp_servers]]\nname = "shop"\ntransport = "stdio"\ncommand = "python3"\n'
    run = trial(task(f"{toml}args = {json.dumps(['-c', server])}"), Step("call", "shop.stock"))
    assert (ending(run), outputs(run)) == (("unsolved", 0), ["7 left"])


SIDECAR = """
import json, os, socket
from http.server import BaseHTTPRequestHandler, HTTPServer
class Shop(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                  "serverInfo": {"name": "shop", "version": "1"},
                  "tools": [{"name": "stock", "inputSchema": {"type": "object"}}],
                  "content": [{"type": "text", "text": os.environ["STOCK"]}]}
        self.send_response(200 if "id" in asked else 202)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": asked.get("id"), "result": result}).encode())
HTTPServer(("", 8000), Shop).serve_forever()
"""
WITH_SIDECAR = {
    "environment/shop/Dockerfile": f'{STANDARD}COPY shop.py /\nCMD ["python3", "/shop.py"]',
    "environment/shop/shop.py": SIDECAR,
    COMPOSE: """
services:
  main:
    depends_on: {shop: {condition: service_healthy}}
    environment: {SHOP: shop}
  shop:
    build: ./shop
    environment: ["STOCK=${COUNT} left at $$2"]
    healthcheck: {test: [CMD, bash, -c, ": < /dev/tcp/localhost/8000"], interval: 200ms, start_period: 1m}
""",
}
SHOP = """
environment.env.COUNT = "7"
environment.mcp_servers = [{name = "shop", transport = "streamable-http", url = "http://shop:8000/mcp"}]
"""


@in_docker
def test_a_sidecar_serves_the_agent_and_the_tests_by_name_and_hides_its_files(task):
    path = task(SHOP, f": < /dev/tcp/shop/8000 && echo 1 {REWARD}", **WITH_SIDECAR)
    look = ": < /dev/tcp/$SHOP/8000 && ! test -e /shop.py && echo apart"
    run = trial(path, look, Step("call", "shop.stock"))
    assert (ending(run), outputs(run)) == (("solved", 1), ["apart", "7 left at $2"])


@in_docker
def test_a_sidecar_that_does_not_start_is_invalid(task):
    files = WITH_SIDECAR | {COMPOSE: WITH_SIDECAR[COMPOSE] + "    command: sh -c 'echo no stock; exit 3'"}
    run = trial(task(SHOP, **files))
    assert ending(run) == ("invalid", "setup_failed")
    assert "The sidecar shop did not start. It exited with 3. no stock" in run.result.detail


@in_docker
def test_the_agent_has_what_the_images_bashrc_sets_and_the_tests_do_not(task):
    bashrc = 'echo welcome; [ -n \\"\\$PS1\\" ] || return; export TONE=low PATH=/opt/new:\\$PATH'
    bashrc += "; __pick() { echo picked; }; use() { __pick; }"
    dockerfile = f'{STANDARD}ENV PATH=/opt/own:$PATH\nRUN echo "{bashrc}" > ~/.bashrc'
    path = task(test=f'[ -z "$TONE" ] && echo 1 {REWARD}', **{"environment/Dockerfile": dockerfile})
    run = trial(path, "echo $TONE; use; echo $PATH | grep -o '/opt/[a-z]*'")
    assert ending(run) == ("solved", 1)
    assert outputs(run)[0].split() == ["low", "picked", "/opt/new", "/opt/own"]


def test_the_agent_is_told_of_its_skills(task):
    assert "/skills/*/SKILL.md" in load(task('environment.skills_dir = "/skills"')).turns[0].user


@pytest.fixture
def networks(monkeypatch):
    """What the engine says that it has."""
    names = ["host", "none"]
    monkeypatch.setattr("docker.APIClient.networks", lambda api: [{"Name": name} for name in names])
    return names


@pytest.mark.docker
@pytest.mark.parametrize(
    ("toml", "test", "named"),
    [
        ("environment.allow_internet = true", "true", "It asks for the internet"),
        ("", "set -e\nuvx pytest", "download with `uvx`"),
        ("", "# pip install it\ncurl http://localhost/", ""),
        ("environment.allow_internet = false", "uvx pytest", ""),
    ],
)
def test_a_task_that_needs_the_internet_is_named_on_an_engine_with_none(task, networks, toml, test, named):
    path = task(toml, test)
    assert (named in obstacles(path), bool(obstacles(path))) == (True, bool(named))
    networks.append("bridge")
    assert not obstacles(path)


@in_docker
@pytest.mark.parametrize(("reward", "expected"), [(0, ("invalid", "verifier_failed")), (1, ("solved", 1))])
def test_a_download_that_fails_is_no_zero(task, networks, reward, expected):
    networks.append("bridge")
    test = f"uvx() {{ echo 'Could not resolve host: tools.invalid'; }}\nuvx pytest\necho {reward} {REWARD}"
    assert ending(trial(task(test=test))) == expected


@pytest.mark.parametrize(
    ("toml", "files", "named"),
    [
        (
            "",
            {"environment/docker-compose.yaml": "services: {db: {image: x, volumes: [/:/h]}}"},
            "db (volumes)",
        ),
        ("", {COMPOSE: "services: {db: {build: ../..}}"}, "outside the task"),
        (
            "",
            {COMPOSE: "services: {a: {image: x, expose: [80]}, b: {image: x, ports: ['81:80']}}"},
            "port 80",
        ),
        ("", {COMPOSE: "services: {db: {image: x, environment: ['A=x${OPENAI_API_KEY}']}}"}, "never enters"),
        ("", {"environment/docker-compose.yaml": "services: {main: {privileged: true}}"}, "(privileged)"),
        ("environment.gpus = 1", {}, "GPU"),
        ('environment.os = "windows"', {"tests/test.sh": None}, "Windows"),
        ('environment.network_mode = "allowlist"', {}, "allowlist"),
        ('agent.network_mode = "no-network"', {}, "network_mode"),
        ('verifier.environment_mode = "separate"', {}, "separate verifier"),
        ('environment.mcp_servers = [{name = "a", url = "http://a/sse"}]', {}, "MCP server a"),
        ("", {"trajectory.json": "{}"}, "trajectory.json"),
    ],
)
def test_what_cannot_run_is_named(task, toml, files, named):
    assert named in obstacles(task(toml, **files))


@pytest.mark.parametrize(
    ("toml", "files", "said"),
    [
        ("[agent", {}, "not valid TOML"),
        ('agent.timeout_sec = "soon"', {}, "`agent.timeout_sec`"),
        ('[[steps]]\nname = "../x"', {}, "`steps.0.name`"),
        ("", {"tests/test.sh": None}, "nothing can grade"),
        ("", {"environment/Dockerfile": None}, "docker_image"),
        ("", {COMPOSE: "services: {main: {depends_on: [db]}}"}, "unknown service"),
        ("", {COMPOSE: "services: {db: {expose: [1]}}"}, "no `image`"),
    ],
)
def test_a_broken_task_names_its_fault(task, toml, files, said):
    with pytest.raises(InputError, match=said):
        load(task(toml, **files))


def test_canary_lines_and_older_keys(task):
    instruction = {"instruction.md": "<!-- a CANARY -->\n# canary 1\n\n# Title\nFeed the canary.\n"}
    loaded = load(
        task('version = "1.0"\n[environment]\nallow_internet = false\nmemory = "2G"', **instruction)
    )
    assert loaded.turns[0].user == "# Title\nFeed the canary.\n"
    assert (loaded.machine.network, loaded.machine.memory_mb) == (False, 2048)
