import copy

import pytest

from sevwatch.refinement.patches import as_yaml
from sevwatch.rules import Rubric, RubricError, load_rubric, parse_rubric
from sevwatch.rules.released import released, with_named_wording, without_gravity


def test_own_wording_that_names_a_released_list_fires_and_its_dump_holds_the_lists():
    rubric = parse_rubric("signals: {own: {patterns: ['<stranger> ~2 opened <my> parcel']}}")
    reading, _ = Rubric.restore(rubric.dump()).read(None, "Someone opened my parcel.", None)

    assert reading.signals == ("own",)
    assert {"stranger", "my"} <= rubric.data["words"].keys()
    assert "fire" not in rubric.data["words"]


@pytest.mark.parametrize(
    "signal",
    [
        {"patterns": ["<stranger_acted>"]},
        {"clues": {"<stranger_acted>": "3"}},
        {"context": {"<stranger_acted>": "3"}},
        {"together": [{"all": ["a"], "unless": ["<stranger_acted>"]}]},
        {"excluding": ["<stranger_acted>"]},
        {"encoder": {"hints": ["<stranger_acted>"]}},
    ],
    ids=lambda signal: next(iter(signal)),
)
def test_lists_are_filled_in_wherever_they_are_named_with_those_that_they_name(signal):
    assert {"stranger_acted", "stranger"} <= with_named_wording({"signals": {"own": signal}})["words"].keys()


def test_a_teams_own_list_stays_and_plain_text_names_nothing():
    data = {
        "words": {"stranger": ["a fox"], "own": ["<stranger>"]},
        "signals": {"own": {"phrases": ["<fire>"], "description": "<gas>"}},
    }

    assert with_named_wording(data) == data


def test_an_included_signal_is_filled_in_with_its_lists():
    rubric = parse_rubric("signals: {own: {includes: [circumstances], clues: {parcel: 3}, at_least: 3}}")

    assert list(rubric.spec.signals) == ["own", "circumstances"]


def test_a_name_that_was_never_shipped_is_a_mistake():
    with pytest.raises(RubricError, match="list named 'nonesuch'"):
        parse_rubric("signals: {own: {patterns: [<nonesuch>]}}")


def test_the_keys_for_gravity_are_dropped_and_the_encoder_takes_its_place():
    data = {
        "gravity": {"fire": "9"},
        "signals": {
            "grave": {"gravity": "40", "unless": ["test"]},
            "clued": {"clues": {"a": "1"}, "clues_need_gravity": "20", "subject_needs_gravity": "0"},
            "odd": "not a signal",
        },
    }
    before = copy.deepcopy(data)
    signals = {
        "grave": {"encoder": {"alone": "0.5"}, "unless": ["test"]},
        "clued": {"clues": {"a": "1"}},
        "odd": "not a signal",
    }

    assert without_gravity(data) == {"signals": signals}
    assert without_gravity({"signals": signals}) == {"signals": signals}
    assert data == before


@pytest.mark.parametrize("name", ["default", "payments"])
def test_a_file_written_out_in_format_1_gets_todays_wording_and_keeps_its_edits(tmp_path, name):
    edits = {
        "signals": {"customer_angry": {"phrases": ["grr"]}},
        "rules": [{"id": "fraud", "mode": "review"}],
    }
    shown = copy.deepcopy(released(name)) | {"gravity": {}}
    shown["signals"] |= edits["signals"]
    next(rule for rule in shown["rules"] if rule["id"] == "fraud")["mode"] = "review"
    (file := tmp_path / "shown.yaml").write_text(as_yaml(shown))
    rubric, wanted = load_rubric(file), load_rubric(name).patched(as_yaml(edits))

    assert (rubric.rules, rubric.spec.signals) == (wanted.rules, wanted.spec.signals)
    assert rubric.spec.words == wanted.spec.words
