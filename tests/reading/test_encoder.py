import json
import os
import subprocess

import pytest

import sevwatch
from sevwatch.reading.encoder.encoder import MOST_EXCERPTS, excerpts, joined
from sevwatch.reading.encoder.network import MOST_TOKENS, Network
from sevwatch.reading.encoder.supply import CHECKSUMS, NoEncoder, base_files, load_encoder
from tests.support.processes import COMMAND, Served
from tests.support.services import eventually, free_port

pytestmark = pytest.mark.slow

HACKED = "My account was hacked"


def command(*arguments, **variables):
    variables = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, env=variables)


@pytest.fixture
def no_hub():
    return {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HUB_ETAG_TIMEOUT": 2}


def test_an_excerpt_is_the_best_few_sentences_in_the_order_of_the_message():
    tokens = [*([n] * 20 for n in range(5)), [5] * 1000]

    assert list(excerpts(tokens, [4, 0, 2, 1, 5])) == [[4, 0, 2], [1, 5]]
    assert joined(tokens, [4, 0]) == [0] * 20 + [4] * 20
    assert joined(tokens, [1, 5, 0]) == [1] * 20 + [5] * (MOST_TOKENS - 20)


def test_the_work_for_a_huge_message_is_bounded_and_its_report_is_found(verdict, monkeypatch):
    read, vector = [], Network.vector
    monkeypatch.setattr(Network, "vector", lambda self, tokens: read.append(tokens) or vector(self, tokens))
    filler = "".join(f"The app lost order {n % 900} and it was a scam. " for n in range(20_000))

    assert verdict(f"{filler} Also, someone changed my password and took over my account.") == "page"
    assert len(read) <= MOST_EXCERPTS + 4


def test_a_report_at_the_end_of_a_run_on_sentence_is_read(verdict):
    assert verdict("so i rang up and i sat on hold " * 30 + "and my account was hacked today") == "page"


def test_text_left_out_of_a_huge_message_is_unchecked(default_rubric):
    assert default_rubric.scan(None, "Please send the invoice again. " * 30_000).unchecked


def test_a_folder_with_other_files_is_refused(tmp_path):
    for name in CHECKSUMS:
        (tmp_path / name).write_text("something else")

    with pytest.raises(NoEncoder, match=r"model\.safetensors has the wrong checksum"):
        load_encoder(tmp_path)


def test_a_fetched_folder_works_with_no_hub_and_no_cache_and_no_torch(tmp_path, no_hub):
    assert command("encoder", "fetch", tmp_path / "base", **no_hub).returncode == 0

    offline = no_hub | {"HF_HOME": tmp_path / "empty", "SEVWATCH_ENCODER_DIR": tmp_path / "base"}
    done = command("explain", HACKED, "--format", "json", PYTHONPROFILEIMPORTTIME=1, **offline)

    assert json.loads(done.stdout)["encoder"]["probability"] > 0.5
    assert "onnxruntime" in done.stderr
    assert " torch\n" not in done.stderr
    assert [path.name for path in base_files(tmp_path / "base")] == list(CHECKSUMS)
    for name in CHECKSUMS:
        (tmp_path / "base" / name).unlink()


def test_check_stops_and_says_how_to_supply_the_model(tmp_path, no_hub):
    done = command("check", "examples/tickets.csv", HF_HOME=tmp_path, **no_hub)

    assert (done.returncode, done.stdout) == (2, "")
    assert "Downloading model.safetensors" in done.stderr
    assert "sevwatch encoder fetch DIR" in done.stderr


def test_the_gate_goes_on_without_it_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("SEVWATCH_ENCODER_DIR", str(tmp_path))
    with pytest.warns(RuntimeWarning, match="WITHOUT ITS ENCODER"):
        gate = sevwatch.Gate()

    assert gate.check(body=HACKED).severity_level == "P1"
    assert "WITHOUT ITS ENCODER" in gate.check(body="Please send the invoice").reasoning
    assert gate.check(body="Alguien está usando la tarjeta de mi madre").needs_review


def test_the_service_goes_on_without_it_says_so_and_still_pages(tmp_path):
    served = Served(tmp_path, encoder_dir=tmp_path / "missing")
    call = {"type": "ticket.classified", "ticket_id": "T-1", "at": "2026-03-02T09:00:00Z", "severity": "P3"}
    try:
        served.http.post("/v1/events", json=call | {"body": HACKED}).raise_for_status()

        assert [finding["lane"] for finding in served.findings(kind="critical_underclassified")] == ["page"]
        assert "WITHOUT ITS ENCODER" in served.http.get("/").text
        assert "WITHOUT ITS ENCODER" in served.http.post("/v1/check", json={"body": "Hi"}).json()["reasoning"]
        eventually(lambda: "WITHOUT ITS ENCODER" in served.log.read_text())
    finally:
        served.stop()
