import subprocess
import sys

import pytest

from pytest_regretbench.errors import Fault, InputError
from pytest_regretbench.models.budget import RunBudget
from pytest_regretbench.models.exchange import Tokens
from pytest_regretbench.models.protocol import Limits
from pytest_regretbench.models.spec import Price
from tests.support.gateway import Talker, outline
from tests.support.provider import calls, raw, says

A_CENT_A_REQUEST = {"price": Price(input=50, output=500)}
AGAIN = calls(("bash", {"command": "ls"}))


def test_tokens_are_priced_with_the_cache(connect, stream):
    answer = says("Hi", tokens=Tokens(input=1000, cache_read=600, cache_write=300, output=50))
    lease, _ = connect(answer, wire="anthropic", spec={"price": Price(3, 15, 0.3, 3.75)})
    Talker(lease, stream).user("Go.").ask()
    usage = lease.usage()
    assert (usage.input_tokens, usage.cached_tokens, usage.cache_write_tokens) == (1000, 600, 300)
    assert usage.cost_usd == pytest.approx((100 * 3 + 600 * 0.3 + 300 * 3.75 + 50 * 15) / 1e6)


def test_the_providers_own_figure_outranks_the_price(connect, wire, stream):
    answer = says("Hi", tokens=Tokens(input=90, cache_read=40, output=7, cost_usd=0.25))
    lease, _ = connect(answer, wire=wire, spec=A_CENT_A_REQUEST)
    Talker(lease, stream).user("Go.").ask()
    usage = lease.usage()
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens, usage.cost_usd) == (90, 40, 7, 0.25)


def test_with_no_price_the_cost_is_unknown_and_a_cap_is_refused(connect, tmp_path):
    lease, _ = connect()
    assert lease.usage().cost_usd is None
    Talker(lease).user("Go.").ask()
    assert lease.usage().cost_usd is None
    for cap in ({"limits": Limits(cost_usd=1)}, {"budget": RunBudget(tmp_path / "spent", 1)}):
        with pytest.raises(InputError, match="no price"):
            connect(**cap)


def test_a_cap_stops_the_trial_when_the_promised_cost_does_not_come(connect):
    lease, fake = connect(spec={"reports_cost": True}, limits=Limits(cost_usd=1))
    for _ in range(2):
        Talker(lease).user("Go.").post()
    assert "no cost" in lease.fault.detail
    assert len(fake.requests) == 1


def test_a_reply_with_no_count_is_estimated(connect):
    lease, _ = connect(raw('{"choices": [{"message": {"content": "12345678"}}]}', kind="application/json"))
    Talker(lease).user("x" * 4000).ask()
    assert 1000 <= lease.usage().input_tokens < 1100


@pytest.mark.parametrize(
    ("limits", "name"),
    [
        (Limits(messages=3), "message_limit"),
        (Limits(tokens=300), "token_limit"),
        (Limits(cost_usd=0.03), "cost_limit"),
    ],
)
def test_a_limit_stops_the_agent_and_keeps_its_last_result(connect, limits, name):
    lease, fake = connect(AGAIN, spec=A_CENT_A_REQUEST, limits=limits)
    talker = Talker(lease).user("Go.")
    for number in range(3):
        talker.result(talker.ask().calls[0], f"result {number}")
    assert not lease.interrupt.is_set()
    assert talker.post().status == 400
    assert (lease.limit_reached, lease.fault, lease.interrupt.is_set(), len(fake.requests)) == (
        name,
        None,
        True,
        3,
    )
    assert outline(lease.messages(""))[-1] == ("tool", "result 2", None)


def test_a_spent_run_budget_ends_every_trial(connect, tmp_path):
    leases = [connect(spec=A_CENT_A_REQUEST, budget=RunBudget(tmp_path / "spent", 0.02))[0] for _ in range(2)]
    statuses = [Talker(lease).user("Go.").post().status for lease in leases * 2]
    assert statuses == [200, 200, 400, 400]
    assert [(lease.fault.reason, lease.interrupt.is_set()) for lease in leases] == [("run_budget", True)] * 2


@pytest.mark.slow
def test_processes_lose_none_of_each_others_spending(tmp_path):
    path = tmp_path / "new" / "spent"
    code = (
        "import sys; from pytest_regretbench.models.budget import RunBudget\n"
        "for _ in range(100): RunBudget(sys.argv[1], 3).add(0.01)"
    )
    workers = [subprocess.Popen([sys.executable, "-c", code, path]) for _ in range(3)]
    assert [worker.wait(120) for worker in workers] == [0] * 3
    assert (RunBudget(path, 3).spent(), RunBudget(path, 3).exhausted()) == (3, True)


def test_a_damaged_budget_never_reads_as_unspent(tmp_path):
    (tmp_path / "spent").write_text("{")
    with pytest.raises(Fault, match="cannot be read"):
        RunBudget(tmp_path / "spent", 1).exhausted()
