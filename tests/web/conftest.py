import pytest


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine, a page must not turn into its progress."""
    monkeypatch.setattr("sevwatch.web.background.PATIENCE", 100)
