import pytest

from tests.support.authoring import Author


@pytest.fixture
def author(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    author = Author(capsys)
    assert author.run("new", "terminal", "hives")[0] == 0
    return author
