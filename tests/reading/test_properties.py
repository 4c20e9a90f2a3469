import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevwatch.reading import plain_text
from sevwatch.reading.phrases.matching import Finder
from training.corpus import written

WORDING = "we were hacked|someone changed my password|not|no|if|or|but|all our files are gone|Hacked|No|smoke"
LAYOUT = "\n|\n\n|> |, |. |? |: |(|)|-|```|<p>|<blockquote>|&nbsp;|Regards,\n|Re: |'|\"| "
ODDITIES = "\u200b|é|ß|İ|ﬁ|²|١٢|漢|\x00|\ud800|callMeMaybe()|a_b|1,000"
PIECES = f"{WORDING}|{LAYOUT}|{ODDITIES}".split("|")
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).flatmap(
    lambda pieces: st.sampled_from([" ".join(pieces), "".join(pieces)])
)


def words(text):
    return "".join(filter(str.isalnum, text))


@settings(max_examples=100)
@given(TEXTS, TEXTS)
def test_any_text_is_read_and_evidence_is_the_customers_wording(default_rubric, subject, body):
    for hit in default_rubric.scan(subject, body).hits.values():
        assert words(hit.sentence) in words(plain_text(subject) + plain_text(body))


def test_the_search_for_candidates_drops_nothing_that_a_close_reading_would_find(default_rubric, monkeypatch):
    scanner, rows = default_rubric.scanner, written("tickets-plain")
    searched = [scanner.scan(row.subject, row.text) for row in rows]
    every, search = set().union(*scanner._finder._needing.values()), Finder.search

    monkeypatch.setattr(Finder, "search", lambda self, codes: (search(self, codes)[0], every))

    assert sum(bool(scan.hits) for scan in searched) > 100
    assert [scanner.scan(row.subject, row.text) for row in rows] == searched


@pytest.mark.parametrize(
    "change", [str.upper, lambda text: text.replace("'", "’"), lambda text: text + "\r\n"]
)
def test_capitals_curly_apostrophes_and_line_ends_change_no_verdict(verdict, change):
    bodies = [row.text for row in written("tickets-plain")[::8]]

    assert [verdict(change(body)) for body in bodies] == [verdict(body) for body in bodies]
