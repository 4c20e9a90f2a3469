import pytest

from sevwatch.rules import Rubric, RubricError, load_rubric, parse_rubric

BASE = """\
extends: []
version: 1.10
signals:
  chargeback_threat: {phrases: [chargeback]}
rules:
  - id: big
    rule: IF chargeback_threat AND order_value > $1000 THEN P2
    category: financial
  - id: any
    rule: IF chargeback_threat THEN P3
sla:
  limits: {P1: 10m, P2: 1h}
  calendar: {timezone: Europe/Berlin, hours: {mon-fri: [09:00-17:00]}, holidays: [2026-12-25]}
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    write("base.yaml", BASE)
    return write


def test_rules_merge_by_id_and_sections_key_by_key(write):
    child = "extends: ../base.yaml\nrules: [{id: big, mode: shadow}, {id: any, mode: off}]\n"
    child += "sla: {limits: {P1: 5m}}"
    rubric = load_rubric(write("team/child.yaml", child))

    assert [(rule.id, rule.mode, rule.categories) for rule in rubric.rules.values()] == [
        ("big", "shadow", ("financial",))
    ]
    assert rubric.policy.sla.limits == {"P1": 300, "P2": 3600, "P3": 86400, "P4": 172800}
    assert [file.name for file in rubric.files] == ["base.yaml", "child.yaml"]


def test_a_base_reached_twice_does_not_undo_an_override(write):
    write("a.yaml", "extends: [base.yaml]\nrules: [{id: big, mode: review}]")
    write("b.yaml", "extends: [base.yaml]")

    assert load_rubric(write("c.yaml", "extends: [a.yaml, b.yaml]")).rules["big"].mode == "review"


@pytest.mark.parametrize("start", ["", "extends:\n", "extends: null\n"])
def test_a_file_that_names_no_base_extends_the_default(write, start):
    rubric = load_rubric(write("own.yaml", start + "rules: [{id: own, rule: IF vip THEN P2}]"))

    assert list(rubric.rules) == [*load_rubric().rules, "own"]


def test_an_empty_extends_an_included_file_a_patch_and_a_stored_version_stand_alone(write):
    text = "rules: [{id: own, rule: IF vip THEN P2}]"
    part, alone = write("part.yaml", text), write("alone.yaml", "extends: []")
    rubrics = [
        load_rubric(write("whole.yaml", "extends: [part.yaml]")),
        load_rubric(alone, part),
        load_rubric(alone).patched(text),
        Rubric.restore(parse_rubric(text).dump()),
    ]

    assert [list(rubric.rules) for rubric in rubrics] == [["own"]] * 4


def test_null_removes_what_is_inherited_but_a_blank_key_does_not():
    rubric = parse_rubric(BASE).patched("rules:\nsla: {calendar: null}")

    assert rubric.policy.sla.calendar is None
    assert list(rubric.rules) == ["big", "any"]


def test_opening_hours_are_replaced_whole():
    calendar = (
        parse_rubric(BASE).patched("sla: {calendar: {hours: {sat: [10:00-12:00]}}}").policy.sla.calendar
    )

    assert (calendar.timezone, calendar.hours) == ("Europe/Berlin", {"sat": ("10:00-12:00",)})


@pytest.mark.parametrize("version", ["1.10", "2026-03-01", "007", "no"])
def test_the_version_is_kept_as_written(version):
    assert parse_rubric(f"version: {version}").version == version


def test_a_changed_rubric_does_not_inherit_the_version():
    base = parse_rubric(BASE)
    changed = base.patched("rules: [{id: any, mode: review}]")

    assert changed.version == changed.digest != base.digest
    assert base.rules["any"].mode == "enforce"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_encoding_line_ends_and_comments_do_not_change_the_digest(tmp_path, encoding):
    path = tmp_path / "rubric.yaml"
    path.write_bytes(f"# Größe\n---\n{BASE}\n".replace("\n", "\r\n").encode(encoding))

    assert load_rubric(path).digest == parse_rubric(BASE).digest


def test_a_dump_restores_without_the_files(write):
    rubric = load_rubric(write("child.yaml", "extends: [base.yaml]\nversion: v2"))
    for file in rubric.files:
        file.unlink()
    restored = Rubric.restore(rubric.dump())

    assert (restored.version, restored.digest) == ("v2", rubric.digest)
    assert (restored.policy, restored.rules) == (rubric.policy, rubric.rules)


@pytest.mark.parametrize(("dumped", "problem"), [(b'{"format": 3}', "newer"), (b"\xff", "damaged")])
def test_a_dump_that_cannot_be_understood_is_refused(dumped, problem):
    with pytest.raises(RubricError, match=problem):
        Rubric.restore(dumped)


def test_anchors_and_merge_keys_work():
    rubric = parse_rubric("rules:\n- &a {id: a, rule: IF x THEN P1, mode: review}\n- {<<: *a, id: b}")

    assert rubric.rules["b"].mode == "review"


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("version: a\nversion: b", 2, "already given on line 1"),
        ("version: a\nrulez: []", 2, "did you mean 'rules'?"),
        ("extend: [base.yaml]", 1, "did you mean 'extends'?"),
        ("sla:\n  calendar:\n    time_zone: UTC", 3, "did you mean 'timezone'?"),
        ("signals:\n  a:\n    phrase: [x]", 3, "did you mean 'phrases'?"),
        ("signals:\n  My Signal: {phrases: [x]}", 2, "lower case"),
        ("sla:\n  limits:\n    P1: 30", 3, "not a duration"),
        ("sla:\n  limits:\n    P5: 30m", 3, "'P5' should be 'P1'"),
        (
            "extends: [base.yaml]\nrules:\n- id: any\n  mode: enforced",
            4,
            "rule 'any', mode: 'enforced' should",
        ),
        ("extends: [base.yaml]\nrules:\n- id: bgi\n  mode: shadow", 3, "no inherited rule has this id"),
        (
            "extends: [base.yaml]\nrules:\n- id: x\n  rule: IF chargeback_treat THEN P1",
            4,
            "'chargeback_threat'?",
        ),
        ("extends: [base.yaml]\nrules:\n- id: x\n  rule: IF chargeback_threat > 1 THEN P1", 4, "is a signal"),
        ("rules:\n- id: x\n  rule: IF a THEN", 3, "expected AT MOST or P1 to P4"),
        ("rules:\n- {id: x, rule: IF a THEN AT MOST P3, mode: review}", 2, "cannot ask for a review"),
        ("rules:\n- {id: x, rule: IF a THEN P1}\n- {id: x, rule: IF b THEN P1}", 3, "two rules"),
        ("rules:\n- IF a THEN P1", 2, "needs an id"),
        ("rules: {id: x}", 1, "is a list"),
        ("risk:\n  issue_type:\n    signals: {nope: 5}", 3, "there is no signal 'nope'"),
        ("risk:\n  thresholds: {P2: 200}", 2, "P1 must need more points"),
        ("extends: [missing.yaml]", 1, "not a shipped rubric"),
        ("\nextends: [mine.yaml]", 2, "circle: mine.yaml extends mine.yaml"),
        ("sla:\n\ttrack: all", 2, "not tabs"),
        ("- a", 1, "a set of keys"),
        ("version: !!python/object/apply:os.getcwd []", 1, "means nothing here"),
        ("words: &w {a: *w}", 1, "aliases written out"),
        (BOMB, 1, "aliases written out"),
        ("words: " + "[" * 30 + "]" * 30, 1, "nested more than"),
        ("words: " + "[" * 100_000, 1, "nest"),
        ("#" * 2_000_001, None, "over 2,000,000 bytes"),
        ("version: \0", None, "not text"),
        ("# nothing yet\n", None, "is empty"),
        ("```yaml\nversion: a\n```", 1, "Markdown"),
        ("sla:\n  limits: {P1:5m}", 2, "a space after each colon"),
        ("rules:\n- id: a\n  examples: {match: [{body: Hi, we were hacked}]}", 3, "holds a comma"),
        ("extends: [" + "base.yaml, " * 51 + "]", 1, "50 files at most"),
        ("signals:\n" + "".join(f"  s{n}: {{}}\n" for n in range(501)), 1, "the limit is 500"),
        ("rules:\n" + "".join(f"- {{id: r{n}, rule: {'a' * 9000}}}\n" for n in range(56)), 1, "use IN"),
        ("rules:\n- id: a\n  rule: IF " + "NOT " * 21 + "a THEN P1", 3, "nested more than 20"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_mistake_is_reported_with_file_line_and_way_out(write, text, line, problem):
    path = write("mine.yaml", text)
    with pytest.raises(RubricError) as error:
        load_rubric(path)

    assert (error.value.file, error.value.line) == (str(path), line)
    assert problem in error.value.problem


def test_files_that_extend_each_other_are_refused(write):
    write("b.yaml", "extends: [a.yaml]")
    with pytest.raises(RubricError, match=r"b\.yaml, line 1: .* a\.yaml extends b\.yaml extends a\.yaml"):
        load_rubric(write("a.yaml", "extends: [b.yaml]"))


@pytest.mark.parametrize(
    "text", ['"\\e[2J": a', f"sla: {{limits: {{P1: {'9' * 5000}}}}}"], ids=["escape", "long"]
)
def test_a_message_that_quotes_the_rubric_is_short_and_printable(text):
    with pytest.raises(RubricError) as error:
        parse_rubric(text)

    assert str(error.value).isprintable()
    assert len(str(error.value)) < 700


def test_fixed_choices_may_be_written_in_any_case():
    rubric = parse_rubric(BASE).patched(
        "rules: [{id: any, mode: Review}]\nsla: {limits: {p1: 5m}, pause_while_pending: [p3]}\n"
        "lanes: {Override: NOTIFY}"
    )

    assert (rubric.rules["any"].mode, rubric.policy.lanes) == ("review", {"override": "notify"})
    assert (rubric.policy.sla.limits["P1"], rubric.policy.sla.pause_while_pending) == (300, ("P3",))


def test_no_break_spaces_from_a_web_page_count_as_spaces():
    assert parse_rubric(BASE.replace(" ", "\xa0")).digest == parse_rubric(BASE).digest


def test_a_mistake_in_a_base_names_the_base(write):
    write("broken.yaml", "rules:\n- id: a\n  rule: IF THEN P1")
    with pytest.raises(RubricError, match=r"broken\.yaml, line 3"):
        load_rubric(write("mine.yaml", "extends: [broken.yaml]\nrules: [{id: a, mode: review}]"))


def test_a_field_that_resembles_a_signal_can_be_declared():
    patch = "fields: [chargeback_threats]\nrules: [{id: x, rule: IF chargeback_threats THEN P1}]"

    assert parse_rubric(BASE).patched(patch).rules["x"].signals == ()


def test_text_cannot_extend_a_file(write):
    with pytest.raises(RubricError, match="not a shipped rubric"):
        parse_rubric(f"extends: ['{write('other.yaml', BASE)}']")
