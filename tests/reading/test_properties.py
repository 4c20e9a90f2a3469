import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevwatch.reading import plain_text
from sevwatch.reading.phrases.shortlist import Shortlist
from sevwatch.reading.phrases.sieve import Sieve

CASES = Path(__file__).parents[1] / "cases"
WORDING = "we were hacked|someone changed my password|not|no|if|or|but|all our files are gone|Hacked|No|smoke"
LAYOUT = "\n|\n\n|> |, |. |? |: |(|)|-|```|<p>|<blockquote>|&nbsp;|Regards,\n|Re: |'|\"| "
ODDITIES = "\u200b|é|ß|İ|ﬁ|²|١٢|漢|\x00|\ud800|callMeMaybe()|a_b|1,000"
PIECES = f"{WORDING}|{LAYOUT}|{ODDITIES}".split("|")
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).flatmap(
    lambda pieces: st.sampled_from([" ".join(pieces), "".join(pieces)])
)


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]


@settings(max_examples=300)
@given(TEXTS, TEXTS, st.booleans())
def test_any_text_is_read_and_evidence_is_the_customers_wording(default_rubric, subject, body, first):
    plain = default_rubric.scanner.scan(subject, body, first=first)
    explained = default_rubric.scanner.scan(subject, body, first=first, explain=True)

    assert plain.hits == explained.hits
    for hit in plain.hits:
        assert hit.sentence in plain_text(subject) or hit.sentence in plain_text(body)


def test_the_sieve_drops_nothing_that_a_close_reading_would_find(default_rubric, monkeypatch):
    scanner = default_rubric.scanner
    tickets = cases("round-1")[::2]
    sieved = [scanner.scan(case["subject"], case["body"], first=True) for case in tickets]

    monkeypatch.setattr(Shortlist, "of", lambda self, codes: [c.way for c in self._counters.values()][::-1])
    monkeypatch.setattr(Sieve, "patterns", lambda self, passing: set(self._ways))

    assert [scanner.scan(case["subject"], case["body"], first=True) for case in tickets] == sieved


@pytest.mark.parametrize(
    "change", [str.upper, lambda text: text.replace("'", "’"), lambda text: text + "\r\n"]
)
def test_capitals_curly_apostrophes_and_line_ends_change_no_verdict(verdict, change):
    bodies = [case["body"] for case in cases("tuning")[::3]]

    assert [verdict(change(body)) for body in bodies] == [verdict(body) for body in bodies]


@pytest.mark.parametrize(
    ("name", "caught", "paged", "falsely_paged", "falsely_flagged"),
    [
        ("round-*", 0.9, 0.65, 0.02, 0.06),
        ("tuning", 0.9, 0.65, 0.02, 0.06),
        ("plain", 0.98, 0.85, 0, 0),
        ("routine-*", 0, 0, 0.005, 0.02),
    ],
)
def test_the_cases_it_was_tuned_on_stay_learned(verdict, name, caught, paged, falsely_paged, falsely_flagged):
    tickets = [case for path in sorted(CASES.glob(f"{name}.jsonl")) for case in cases(path.stem)]
    verdicts = [(case["severity"] == "P1", verdict(case["body"], case["subject"])) for case in tickets]
    critical = [found for p1, found in verdicts if p1]
    others = [found for p1, found in verdicts if not p1]

    assert {case["labelled_by"] for case in tickets} == {"model"}
    assert len(critical) - critical.count("nothing") >= caught * len(critical)
    assert critical.count("page") >= paged * len(critical)
    assert others.count("page") <= falsely_paged * len(others)
    assert len(others) - others.count("nothing") <= falsely_flagged * len(others)
