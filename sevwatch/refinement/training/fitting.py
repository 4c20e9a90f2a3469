"""Fitting the second opinion, and setting its threshold on tickets it did not learn from."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from sevwatch.detectors.estimates.intervals import lower_bound, upper_bound
from sevwatch.model.errors import UserError
from sevwatch.reading.encoder.supply import load_encoder
from sevwatch.reading.encoder.topics import unit
from sevwatch.rules.labelled import LabelledTicket
from sevwatch.rules.opinion import (
    FORMAT,
    MeaningWeights,
    Model,
    SecondOpinion,
    features_of,
    meanings_of,
    sentences_of,
    terms_of,
)

MIN_P1 = 20
MIN_OTHERS = 100
_FOLDS = 5
_MAX_FEATURES = 300_000
_MIN_TICKETS_PER_TERM = 2
_INVERSE_PENALTY = 10.0
_DIGITS = 5

Floats = NDArray[np.float64]
Terms = tuple[str, ...]


class _Text(NamedTuple):
    """A message, or a ticket's messages together."""

    terms: Terms
    meaning: NDArray[np.float32]


class Report(Struct, frozen=True):
    """How the model did on held-out tickets: each was scored by a model trained without it."""

    p1_tickets: int
    other_tickets: int
    left_out: int
    """Tickets with no words, or with the same words as another."""
    caught: int
    falsely_flagged: int
    threshold: float


def train(
    tickets: Iterable[LabelledTicket],
    false_flag_rate: float = 0.01,
    progress: Callable[[str, float], object] = lambda doing, share: None,
) -> tuple[SecondOpinion, Report]:
    """The same tickets give the same model, in any order."""
    labels: dict[Terms, bool] = {}
    messages: dict[Terms, set[tuple[Terms, str, str]]] = {}
    given = 0
    for ticket in tickets:
        given += 1
        said = {
            (tuple(sorted(terms)), m.subject or "", m.body or "")
            for m in ticket.messages
            if (terms := terms_of(m.subject, m.body))
        }
        if said:
            # Copies of one text count once, or the held-out tickets would not be unseen.
            key = tuple(sorted({term for terms, _, _ in said for term in terms}))
            messages.setdefault(key, set()).update(said)
            labels[key] = labels.get(key, False) or ticket.severity == "P1"
    keys = sorted(labels)
    critical = np.array([labels[key] for key in keys], dtype=bool)
    p1_tickets = int(critical.sum())
    _require_enough(p1_tickets, len(keys) - p1_tickets, false_flag_rate)

    encoder = load_encoder()
    parts: list[list[_Text]] = []
    for done, key in enumerate(keys):
        progress("Reading the tickets", done / len(keys))
        distinct = {terms: (subject, body) for terms, subject, body in sorted(messages[key])}
        parts.append(
            [
                _Text(terms, meanings_of(sentences_of(*text), encoder).sum(axis=0))
                for terms, text in distinct.items()
            ]
        )
    texts = [
        _Text(key, unit(np.sum([m.meaning for m in own], axis=0)))
        for key, own in zip(keys, parts, strict=True)
    ]

    held_out, by_words = np.zeros((2, len(texts)))
    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(keys, critical)
    for done, (learn, test) in enumerate(folds):
        progress("Learning", done / _FOLDS)
        fold = _Fit([texts[index] for index in learn], critical[learn])
        held_out[test], by_words[test] = fold.highest_scores([parts[index] for index in test])
    # Platt scaling turns the scores into probabilities.
    calibration = LogisticRegression().fit(held_out[:, None], critical)
    slope, offset = float(calibration.coef_[0, 0]), float(calibration.intercept_[0])
    if slope <= 0:
        raise _nothing_to_learn()
    probabilities = expit(slope * held_out + offset)
    others = np.sort(probabilities[~critical])[::-1]
    allowed = math.floor(false_flag_rate * len(others))
    threshold = float(others[allowed])
    if_missing = slope * float(
        np.sort(held_out[~critical])[-1 - allowed] - np.sort(by_words[~critical])[-1 - allowed]
    )
    flagged = probabilities > threshold
    caught, falsely_flagged = int((flagged & critical).sum()), int((flagged & ~critical).sum())
    # Flags thrown at random would hit the same share of P1s as of others.
    if lower_bound(caught, p1_tickets) <= upper_bound(falsely_flagged, len(others)):
        raise _nothing_to_learn()
    report = Report(
        p1_tickets=p1_tickets,
        other_tickets=len(others),
        left_out=given - len(texts),
        caught=caught,
        falsely_flagged=falsely_flagged,
        threshold=threshold,
    )
    return SecondOpinion(_Fit(texts, critical).model(slope, offset, threshold, if_missing)), report


def _require_enough(p1_tickets: int, others: int, false_flag_rate: float) -> None:
    if not 0 < false_flag_rate <= 0.5:
        raise UserError("the false-flag rate is a share above 0 and up to 0.5; write 0.01 for 1%")
    needed = max(MIN_OTHERS, math.ceil(1 / false_flag_rate))
    if p1_tickets < MIN_P1 or others < needed:
        raise UserError(
            f"too few labels to learn from: {p1_tickets:,} P1 tickets and {others:,} others have a label "
            f"and a text of their own. A false-flag rate of {false_flag_rate * 100:g}% needs at least "
            f"{MIN_P1} P1 tickets and {needed:,} others"
        )


def _nothing_to_learn() -> UserError:
    return UserError("the words of these tickets do not tell the P1s from the others; gather more reviews")


class _Fit:
    """One logistic regression, over the vectors that `SecondOpinion` computes term by term."""

    def __init__(self, texts: Sequence[_Text], critical: NDArray[np.bool_]) -> None:
        self._average = np.mean([text.meaning for text in texts], axis=0)
        tickets_with = Counter(term for text in texts for term in text.terms)
        uses: Counter[str] = Counter()
        for term, tickets in tickets_with.items():
            # What only one customer wrote, such as a name, stays out of the model.
            if tickets >= _MIN_TICKETS_PER_TERM:
                uses.update(dict.fromkeys(features_of(term), tickets))
        if not uses:
            raise _nothing_to_learn()
        self._rarity = {
            feature: round(1 + math.log((1 + len(texts)) / (1 + min(count, len(texts)))), _DIGITS)
            for feature, count in uses.most_common(_MAX_FEATURES)
        }
        self._columns = DictVectorizer().fit([self._rarity])
        self._regression = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", random_state=0)
        self._regression.fit(self._vectors(texts), critical)

    def highest_scores(self, tickets: Sequence[Sequence[_Text]]) -> Floats:
        """The monitor asks about each message alone, so a ticket scores what its worst message does.

        The second row has the scores by the words alone.
        """
        messages = [message for said in tickets for message in said]
        wordy = [message._replace(meaning=self._average) for message in messages]
        scores = [self._regression.decision_function(self._vectors(each)) for each in (messages, wordy)]
        starts = np.cumsum([0, *map(len, tickets[:-1])])
        return np.asarray(np.maximum.reduceat(scores, starts, axis=1))

    def model(self, slope: float, offset: float, threshold: float, if_missing: float) -> Model:
        of_words, of_meaning = np.split(slope * self._regression.coef_[0], [len(self._rarity)])
        weights = zip(self._columns.feature_names_, of_words, strict=True)
        features = {name: (self._rarity[name], round(float(weight), _DIGITS)) for name, weight in weights}
        of_meaning = np.round(of_meaning, _DIGITS)
        head = MeaningWeights(-float(of_meaning @ self._average), tuple(of_meaning.tolist()), if_missing)
        intercept = slope * float(self._regression.intercept_[0]) + offset
        return Model(FORMAT, threshold, intercept, features, head)

    def _vectors(self, texts: Sequence[_Text]) -> sparse.csr_matrix:
        meanings = sparse.csr_matrix(np.array([text.meaning for text in texts]) - self._average)
        return sparse.csr_matrix(sparse.hstack([self._words([text.terms for text in texts]), meanings]))

    def _words(self, texts: Sequence[Terms]) -> sparse.csr_matrix:
        terms = DictVectorizer()
        term_counts = terms.fit_transform(dict.fromkeys(text, 1.0) for text in texts)
        term_vectors = self._columns.transform(
            {name: share * self._rarity.get(name, 0.0) for name, share in features_of(term).items()}
            for term in terms.feature_names_
        )
        lengths = np.sqrt(term_counts @ np.asarray(term_vectors.power(2).sum(axis=1)).ravel())
        return sparse.csr_matrix(sparse.diags(1 / np.maximum(lengths, 1e-9)) @ term_counts @ term_vectors)
