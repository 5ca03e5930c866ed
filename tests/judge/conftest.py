import pytest


@pytest.fixture(autouse=True)
def quick_retries_and_an_empty_judge_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("RB_RETRY_SEC", "0.2")
    monkeypatch.setenv("RB_JUDGE_CACHE_DIR", str(tmp_path / "judge-cache"))
