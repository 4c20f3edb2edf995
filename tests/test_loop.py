import pytest

from support import ROOT, posix_only

pytestmark = posix_only


def test_the_loop_thins_its_older_runs_and_ends_on_ctrl_c(tmp_path, start):
    loop = start("--nodes", "1M", "--generations", 2, program=[ROOT / "loop.sh"])
    lines = [loop.stdout.readline() for _ in range(5)]
    assert loop.interrupt() == 130
    assert len({line.split(":")[0] for line in lines}) == 5
    oldest, newest = (tmp_path / line.split(" in ")[-1].strip() for line in (lines[0], lines[-1]))
    assert [len(list(run.glob("mouse.brain.*"))) for run in (oldest, newest)] == [1, 3]
    assert [(oldest / name).exists() for name in ("history.csv", "brain.png", "status.log")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("arguments", [["--nodes", "3"], ["--seed", "1"]])
def test_the_loop_stops_on_a_usage_error(start, arguments):
    loop = start(*arguments, program=[ROOT / "loop.sh"])
    assert loop.communicate(timeout=60)[1].startswith("Error: ")
    assert loop.returncode == 2
