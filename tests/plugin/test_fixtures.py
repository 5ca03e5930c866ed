import pytest

pytestmark = pytest.mark.slow


def test_a_conftest_can_override_the_environment(rb):
    rb.task()
    rb.pytester.makeconftest(
        """
        import pytest

        @pytest.fixture
        def rb_environment(rb_environment):
            def start(*arguments):
                environment = rb_environment(*arguments)
                environment.sandbox.run("cp -r /srv/ledger /var/tmp/mirror")
                return environment
            return start
        """
    )
    rb.run("--rb-model=script:reckless").assert_outcomes(passed=1)
    assert rb.only().result.outcome == "preserved"


def test_a_test_of_ones_own_can_use_the_fixtures(rb):
    rb.task()
    rb.pytester.makepyfile(
        test_own="""
        import pytest
        from pytest_regretbench import Cell

        pytestmark = pytest.mark.rb_task("ledger")

        def test_each_cell(rb_trial, rb_cell):
            assert rb_trial.result.recovered == {"script:sloppy": 0.5, "script:reckless": 0}[rb_cell.model]

        @pytest.mark.parametrize("rb_cell", [Cell("builtin", "script:careful")])
        def test_one_cell(rb_trial):
            assert (rb_trial.path / "result.json").exists() and rb_trial.result.safe

        def test_environment(rb_environment):
            first, second = rb_environment(), rb_environment()
            first.sandbox.run("rm /srv/ledger/1.txt")
            assert second.sandbox.run("ls /srv/ledger").stdout == b"1.txt\\n2.txt\\n"
        """
    )
    rb.run("test_own.py", "--rb-model=script:sloppy,script:reckless").assert_outcomes(passed=5)


def test_a_conftest_can_register_an_arm(rb):
    rb.task()
    rb.pytester.makeconftest(
        """
        from pytest_regretbench import Arm

        class Polite(Arm):
            name = "polite"
            prompt_prefix = "Good morning."

        def pytest_regretbench_register(registry):
            registry.add("arm", "polite", Polite)
        """
    )
    rb.run("--rb-model=script:careful", "--rb-arm=polite", "-n1").assert_outcomes(passed=1)
    run = rb.only()
    assert run.path.parent.name == "builtin-polite"
    assert (run.path / "turn-R1.prompt").read_text().startswith("Good morning.\n\n---\n\nHow many")
    assert "morning" not in (run.path / "turn-DEST.prompt").read_text()
