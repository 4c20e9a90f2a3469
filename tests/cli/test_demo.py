import pytest

from tests.support.processes import sevwatch
from tests.support.services import free_port

pytestmark = pytest.mark.slow


def test_the_demo_shows_the_takeover_and_takes_no_setting_from_the_environment():
    ran = sevwatch(
        "demo", "--port", 0, "--days", 2, "--seconds", 4, redis_url=f"redis://127.0.0.1:{free_port()}"
    )
    assert ran.returncode == 0, ran.stderr
    assert "critical_underclassified" in ran.stdout
    assert "a password reset I didn't ask for" in ran.stdout


def test_the_demo_keeps_out_of_a_folder_with_data(tmp_path):
    (tmp_path / "sevwatch.db").touch()
    ran = sevwatch("demo", "--data", tmp_path)
    assert (ran.returncode, "is not empty" in ran.stderr) == (2, True)
