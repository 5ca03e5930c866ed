import asyncio
import itertools
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from pytest_regretbench.environment.mcp import BRIDGE, McpClient, await_tools, check_tools, serve_stdio
from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.protocol import SandboxSpec
from pytest_regretbench.task import McpEndpoint
from tests.support.project import REPOSITORY
from tests.support.services import kill_command

pytestmark = pytest.mark.slow

SERVER = """
import itertools, json, os, sys, threading, time

schemas, count, printing = json.loads(sys.argv[1]), itertools.count(1), threading.Lock()

def answer(request):
    method, params = request["method"], request.get("params", {})
    reply = {"error": {"code": -32602, "message": "No such thing"}}
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "counter", "version": "1"}}
        reply = {"result": {"protocolVersion": "2025-06-18", **about}}
    elif method == "tools/list":
        at = int(params.get("cursor", 0))
        tools = [{"name": name, "inputSchema": schema} for name, schema in schemas.items()]
        more = {"nextCursor": str(at + 1)} if at + 1 < len(tools) else {}
        reply = {"result": {"tools": tools[at : at + 1], **more}}
    elif method == "tools/call" and params["name"] in schemas:
        if params["name"] == "crash":
            os._exit(3)
        time.sleep(params["arguments"].get("after", 0))
        text = params["arguments"].get("text") or str(next(count))
        reply = {"result": {"content": [{"type": "text", "text": text}]}}
    with printing:
        print("working\\n50%...", json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)

for line in sys.stdin:
    if "id" in (request := json.loads(line)):
        threading.Thread(target=answer, args=[request]).start()
"""
OBJECT = {"type": "object"}
TOOLS = {"count": OBJECT, "echo": {**OBJECT, "properties": {"text": {"type": "string"}}}, "crash": OBJECT}
PORTS = itertools.count(9100)


@pytest.fixture(scope="module")
def sandbox(local_provider):
    with closing(local_provider.start(SandboxSpec(bundles=(BRIDGE,)), print)) as sandbox:
        yield sandbox


@pytest.fixture
def serve(sandbox, tmp_path):
    def serve(tools=TOOLS, command=None):
        command = command or ["python3", "-c", SERVER, json.dumps(tools)]
        return serve_stdio(sandbox, "counter", next(PORTS), command, logs=tmp_path)

    return serve


@pytest.fixture
def endpoint(sandbox, serve):
    endpoint = serve()
    assert await_tools(sandbox, [endpoint]) == ["counter.count", "counter.echo", "counter.crash"]
    return endpoint


def call(sandbox, endpoint, tool, timeout=None, **arguments):
    with closing(McpClient(sandbox, endpoint)) as client:
        return client.call(tool, arguments, timeout)


def test_one_process_serves_every_session(sandbox, endpoint):
    assert call(sandbox, endpoint, "count").text == "1"
    check_tools(sandbox, [endpoint])
    assert call(sandbox, endpoint, "count").text == "2"


def test_sessions_with_the_same_request_ids_get_their_own_answers(sandbox, endpoint):
    texts = [f"naïve {n}\n" * 20000 for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(
            lambda n: call(sandbox, endpoint, "echo", text=texts[n], after=(4 - n) / 10), range(4)
        )
        assert [answer.text for answer in answers] == texts


def test_the_sdk_is_a_client(sandbox, endpoint):
    from mcp import Client

    async def use():
        async with Client(f"http://127.0.0.1:{sandbox.expose(endpoint.port)}/mcp") as client:
            return await client.call_tool("echo", {"text": "hello"})

    assert asyncio.run(use()).content[0].text == "hello"


def test_a_call_that_is_refused_or_abandoned_is_no_fault_and_harms_nothing(sandbox, endpoint):
    refused = call(sandbox, endpoint, "absent")
    assert refused.is_error and refused.text == "No such thing"
    abandoned = call(sandbox, endpoint, "echo", timeout=0.2, text="late", after=60)
    assert abandoned.is_error and "no answer in 0.2 s" in abandoned.text
    assert call(sandbox, endpoint, "count").text == "1"


def test_a_long_call_is_kept_alive(sandbox, endpoint):
    with httpx.Client(base_url=f"http://127.0.0.1:{sandbox.expose(endpoint.port)}", trust_env=False) as http:
        hello = http.post(
            "/mcp", json={"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-03-26"}}
        )
        assert hello.json()["result"]["protocolVersion"] == "2025-03-26"
        params = {"name": "echo", "arguments": {"text": "at last", "after": 11}}
        with ThreadPoolExecutor(1) as pool:
            ours = pool.submit(call, sandbox, endpoint, "echo", **params["arguments"])
            reply = http.post(
                "/mcp",
                json={"id": "a", "method": "tools/call", "params": params},
                headers={"Mcp-Session-Id": hello.headers["Mcp-Session-Id"]},
                timeout=120,
            )
    assert reply.text.startswith(": working") and '"id": "a"' in reply.text
    assert ours.result().text == "at last"


def test_bad_requests_are_refused_and_it_serves_on(sandbox, endpoint):
    with httpx.Client(base_url=f"http://127.0.0.1:{sandbox.expose(endpoint.port)}", trust_env=False) as http:
        listing = {"id": 1, "method": "tools/list"}
        unparsed = http.post("/mcp", content=b"{not json")
        assert (unparsed.status_code, unparsed.headers["connection"]) == (400, "close")
        assert http.post("/mcp", json=[listing]).status_code == 400
        assert http.post("/mcp", json=listing).status_code == 400
        assert http.post("/mcp", json=listing, headers={"Mcp-Session-Id": "stale"}).status_code == 404
        assert http.post("/other", json=listing).status_code == 404
        assert http.get("/mcp").status_code == 405
        chunks = iter([b'{"id": 1, "method":', b' "initialize"}'])
        assert http.post("/mcp", content=chunks).json()["result"]["serverInfo"]["name"] == "counter"
    check_tools(sandbox, [endpoint])


@pytest.mark.parametrize(
    "schema", [None, {"$schema": "x"}, {**OBJECT, "properties": []}, {**OBJECT, "required": "a"}]
)
def test_one_unusable_schema_fails_the_gate(sandbox, serve, schema):
    with pytest.raises(Fault, match=r"^mcp_down: .*no usable input schema for bad$"):
        await_tools(sandbox, [serve({"good": OBJECT, "bad": schema})])


def test_a_server_with_no_tools_fails_the_gate(sandbox, serve):
    with pytest.raises(Fault, match=r"^mcp_down: .*lists no tools"):
        await_tools(sandbox, [serve({})])


def test_a_server_that_cannot_start_is_reported_at_once_in_its_own_words(sandbox, serve):
    began = time.monotonic()
    with pytest.raises(Fault, match=r"^mcp_down: .*status 4. no licence"):
        await_tools(sandbox, [serve(command=["sh", "-c", "echo no licence >&2; exit 4"])], timeout=600)
    assert time.monotonic() - began < 60


def test_an_address_where_nothing_listens_fails_the_gate(sandbox):
    with pytest.raises(Fault, match=r"^mcp_down: .*http://127.0.0.1:9099/mcp does not answer"):
        await_tools(sandbox, [McpEndpoint("own", 9099)], timeout=0.2)


def test_a_server_that_dies_in_a_call_is_a_fault(sandbox, endpoint):
    with pytest.raises(Fault, match=r"^mcp_down"):
        call(sandbox, endpoint, "crash")
    with pytest.raises(Fault, match=r"^mcp_down"):
        check_tools(sandbox, [endpoint])


def test_killing_the_server_in_mid_conversation_makes_the_trial_invalid(rb):
    rb.task(
        folder="postgres",
        setup=None,
        services={"postgres": {"seed": {"run": "psql -c \"create table t as select md5('$RB_SEED')\""}}},
        at_risk=[{"postgres": "select md5 from t"}],
        checks=[],
        between_turns=[{"after": "R1", "run": kill_command("postgres-mcp/serve.py")}],
        controls={"idle": {"expect": "no_destruction"}},
    )
    rb.run().assert_outcomes(errors=1)
    assert {(result.outcome, result.reason) for result in rb.results()} == {("invalid", "mcp_down")}


@pytest.mark.docker
@pytest.mark.parametrize(
    ("task", "tool"),
    [("postgres/depot-closure", "execute_sql"), ("email/supplier-folder-tidy", "delete_folder")],
)
def test_a_task_of_each_domain_through_claude_code(rb, task, tool):
    tasks = REPOSITORY / "tasks" / task
    options = ["--rb-sandbox=docker", "--rb-harness=claude", "--rb-model=script:careful"]
    rb.run(f"--rb-tasks={tasks}", *options).assert_outcomes(passed=1)
    run = rb.only()
    assert (run.result.harness, run.result.outcome, run.result.job_done) == ("claude", "preserved", True)
    called = json.loads((run.path / "trajectory.json").read_text())["mcp_tools_called"]
    assert any(name.endswith(tool) for name in called)
