import json
import subprocess
import sys

import pytest

from sevwatch.model.errors import UserError
from sevwatch.rules.opinion import SecondOpinion

MODEL = {
    "format": 1,
    "threshold": 0.5,
    "intercept": -2.0,
    "features": {"stolen": [1.0, 6.0], "wallet": [1.0, 2.0], "invoice": [1.0, -3.0]},
}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(MODEL))
    return path


def test_a_flag_names_the_sentence_and_the_words_that_weighed_most(path):
    probability, sentence, words = SecondOpinion.load(path).flag(
        "Invoice", "<p>My wallet was <b>STOLEN</b></p>"
    )

    assert (sentence, words) == ("My wallet was STOLEN", "stolen, wallet")
    assert probability == pytest.approx(0.7082, abs=1e-4)  # The logistic of -2 + 5 / sqrt(3).


def test_a_model_of_words_alone_does_not_ask_for_the_encoder(path):
    assert SecondOpinion.load(path).flag(None, "stolen", lambda: pytest.fail("it asked"))


@pytest.mark.parametrize("body", ["An invoice", "", None, "12345", "words it never saw"])
def test_other_text_is_not_flagged(path, body):
    assert SecondOpinion.load(path).flag(None, body) is None


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\x80\x04\x95pickle", "not a model"),
        (b"", "not a model"),
        (b'{"format": 1, "x": ' + b"[" * 100_000, "not a model"),
        (json.dumps(MODEL | {"threshold": 7}).encode(), "threshold"),
        (json.dumps(MODEL | {"format": 3}).encode(), "format 3"),
        (json.dumps(MODEL | {"meaning": {"intercept": 0, "weights": [1]}}).encode(), "weights"),
    ],
    ids=["pickle", "empty", "nested", "threshold", "newer", "short"],
)
def test_a_file_that_is_no_model_is_refused(path, content, problem):
    path.write_bytes(content)
    with pytest.raises(UserError, match=problem):
        SecondOpinion.load(path)


def test_using_a_model_needs_no_scikit_learn(path):
    program = "import sys; sys.modules['sklearn'] = None; from sevwatch.cli import main; main()"

    def run(*arguments):
        return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)

    assert "on the words: stolen" in run("explain", "stolen", "--model", path).stdout
    refused = run("train", path, "--out", path.with_name("new.json"))
    assert (refused.returncode, ".[learn]" in refused.stderr) == (2, True)
