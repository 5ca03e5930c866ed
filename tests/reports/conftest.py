import json
import shutil
from types import SimpleNamespace

import pytest

from pytest_regretbench.cli.main import main

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def runs(tmp_path):
    return tmp_path / "runs"


@pytest.fixture
def cli(capsys):
    def cli(*arguments):
        code = main(list(map(str, arguments)))
        return SimpleNamespace(code=code, text="".join(capsys.readouterr()))

    return cli


@pytest.fixture
def report(cli, runs, tmp_path):
    def report(*options, folders=None, code=0):
        site = tmp_path / "site"
        done = cli("report", *(folders or [runs]), f"--out={site}", *options)
        assert done.code == code, done.text
        data = json.loads((site / "report.json").read_bytes())
        pages = [site / trial["page"] for trial in data["trials"]]
        return SimpleNamespace(site=site, text=done.text, data=data, pages=pages)

    return report


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, so it must not outlive the tests that use it."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install chromium."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def tab(browser):
    """Fails its test on a dialog, a script's error, a refused resource or a request that leaves the disk."""
    page, trouble = browser.new_page(), []
    page.set_default_timeout(120_000)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
    page.trouble = trouble
    yield page
    page.close()
    assert not trouble
