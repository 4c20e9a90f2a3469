import os

import pytest

from sevwatch.model.errors import UserError
from sevwatch.runtime.settings import Settings, load_settings, misspelt_variables


@pytest.fixture(autouse=True)
def _no_inherited_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SEVWATCH_")]:
        monkeypatch.delenv(name)


def test_a_flag_beats_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    file = tmp_path / "settings.yaml"
    file.write_text("port: 1\nhost: file\nkeep_tickets: 2d\n")
    monkeypatch.setenv("SEVWATCH_CONFIG", str(file))
    monkeypatch.setenv("SEVWATCH_PORT", "2")
    monkeypatch.setenv("SEVWATCH_HOST", "environment")
    monkeypatch.setenv("SEVWATCH_RUBRIC", "")
    settings = load_settings(port=3, host=None)
    assert (settings.port, settings.host, settings.keep_tickets, settings.rubric) == (
        3,
        "environment",
        172800,
        None,
    )


def test_settings_made_in_code_inherit_nothing(monkeypatch):
    monkeypatch.setenv("SEVWATCH_REDIS_URL", "redis://127.0.0.1:1")
    assert Settings().redis_url is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("prot: 1", "prot: no such setting; did you mean port"),
        ("keep_tickets: 90", "keep_tickets: 90 is not a duration"),
        ("token: hunter2", "token: .* at least 16"),
        ("port: 1\ntoken: [hunter2", r"settings.yaml:\d: not valid YAML"),
        ("kafka_brokers: 127.0.0.1:9092", "set SEVWATCH_REDIS_URL too"),
        ("- port", "one `name: value` a line"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_shown(tmp_path, text, cause):
    (tmp_path / "settings.yaml").write_text(text)
    with pytest.raises(UserError, match=cause) as error:
        load_settings(tmp_path / "settings.yaml")
    assert "hunter2" not in str(error.value)


def test_a_misspelt_variable_is_noticed(monkeypatch):
    monkeypatch.setenv("SEVWATCH_KAFKA_BROKER", "x")
    monkeypatch.setenv("SEVWATCH_DATA", "x")
    assert misspelt_variables() == {"SEVWATCH_KAFKA_BROKER": "SEVWATCH_KAFKA_BROKERS"}
