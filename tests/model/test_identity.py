import pytest

from tests.support.timeline import TAKEOVER


@pytest.mark.parametrize(
    ("second", "two_people"),
    [("Bo Lee", True), ("ANN LEE", False), ("Ann  Lee", False), ("ann\u00a0lee", False)],
)
def test_another_spelling_of_a_name_is_no_second_reviewer(timeline, second, two_people):
    timeline.at("09:00").classified("P3", body=TAKEOVER)
    timeline.at("09:05").reviewed("P1", reviewer="Ann Lee").at("09:06").reviewed("P1", reviewer=second)

    confirmed = timeline.only("critical_underclassified").expert_review_status == "confirmed"
    assert confirmed == two_people
