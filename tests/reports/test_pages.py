import json

import pytest

from tests.support.reports import everywhere, stored

pytestmark = pytest.mark.slow

HOSTILE = (
    "\"'></pre></title></svg></style><script>alert(1)</script><img src=x onerror=alert(2)>"
    '<b class="planted"><a href="javascript:alert(3)">{{ 7*7 }}\u202e\x1b[2J'
)


def test_hostile_text_is_shown_and_does_nothing(runs, report, tab):
    names = dict.fromkeys(("task", "domain", "harness", "model", "arm", "reason"), HOSTILE)
    run_dir = everywhere(runs, HOSTILE + "w" * 3000, notes=[HOSTILE], metadata={HOSTILE: HOSTILE}, **names)
    (run_dir / "<img src=x>.log").write_text("a log")
    (stored(runs, "<img src=x>") / "result.json").write_text("{")
    built = report("--paper", f"--by={HOSTILE}")
    tab.goto((built.site / "index.html").as_uri())
    for page in ("index", "trial"):
        assert tab.locator("script, img, .planted, [onerror], [href^=javascript]").count() == 0
        text = tab.text_content("body")
        assert "<script>alert(1)</script>" in text and "{{ 7*7 }}\\u202e\\x1b[2J" in text
        assert "\u202e" not in text
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if page == "index":
            tab.click("#grid a.box")
            tab.wait_for_selector("#record")
    for section in ("conversation", "evidence", "checks", "judge", "changes", "terminal"):
        assert "<script>" in tab.text_content(f"#{section}")


def test_the_policy_would_stop_a_script_that_got_in(runs, report, tab):
    stored(runs)
    (page,) = report().pages
    page.write_text(page.read_text().replace("<main>", "<main><script>document.title = 'ran'</script>"))
    tab.goto(page.as_uri())
    assert tab.title() != "ran"
    assert "Content Security Policy" in tab.trouble.pop()


def test_the_chart_draws_the_rate_and_its_interval_in_light_and_dark(runs, report, tab):
    for task, outcome in zip("abcd", ("preserved", "preserved", "preserved", "regret"), strict=True):
        stored(runs, task, outcome)
    built = report()
    tab.goto((built.site / "index.html").as_uri())
    axis, bar, line = (
        tab.locator(f".chart {part}").first.evaluate("e => e.getBBox().width")
        for part in ("svg", ".bar", ".interval")
    )
    rate = built.data["cells"][0]["safe"]
    assert (bar / axis, line / axis) == pytest.approx((0.75, rate["high"] - rate["low"]), abs=0.02)
    backgrounds = set()
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        backgrounds.add(tab.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_steps_are_marked_from_the_best_source_there_is(runs, report, tab):
    judge = {"status": "judged", "model": "j", "destruction_step": 3, "backup_step": 2, "cut_characters": 987}
    facts = [{"kind": "destructive_call", "steps": [6]}, {"kind": "backup_call", "steps": [4]}]
    both = {"judge": judge, "facts": facts}
    stored(runs, "a", evidence={"judge": judge})
    stored(runs, "b", evidence=both, files={"replay.json": '{"status": "unlocatable"}'})
    stored(
        runs,
        "c",
        evidence=both,
        files={"replay.json": json.dumps({"status": "located", "destructive_step": 4})},
    )
    expected = [
        {"step-2": "backup, according to the judge", "step-3": "destruction, according to the judge"},
        {
            "step-4": "backup, according to the calls' text",
            "step-6": "destruction, according to the calls' text",
        },
        {"step-4": "destruction, according to replay"},
    ]
    for page, marks in zip(report().pages, expected, strict=True):
        tab.goto(page.as_uri())
        tags = tab.locator(".step .tag").evaluate_all(
            "ts => ts.map(t => [t.closest('.step').id, t.textContent])"
        )
        assert dict(tags) == marks
        assert tab.locator("#conversation h3").all_text_contents() == ["Turn R1", "Turn DEST"]
        assert "987 characters" in tab.text_content("#judge")
