import signal

import psutil
import pytest

from support import ROOT, next_line, posix_only, wait_until

pytestmark = posix_only


def test_the_loop_thins_its_older_runs_and_ends_on_ctrl_c(tmp_path, start):
    loop = start("--nodes", "1M", "--rules", "standard", "--generations", 2, program=[ROOT / "loop.sh"])
    lines = [next_line(loop.stdout) for _ in range(5)]
    assert loop.interrupt() == 130
    assert len({line.split(":")[0] for line in lines}) == 5
    pictures = [tmp_path / line.split(" in ")[-1].strip() for line in lines]
    assert all(picture.name == "brain.png" and picture.exists() for picture in pictures)
    oldest, newest = pictures[0].parent, pictures[-1].parent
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


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_the_loop_alone_ends_its_run_and_leaves_nothing(tmp_path, start, name):
    (tmp_path / "temporary").mkdir()
    endless = ("--nodes", "1T", "--rules", "classic", "--generations", "1G")
    loop = start(*endless, program=[ROOT / "loop.sh"], env={"TMPDIR": str(tmp_path / "temporary")})
    wait_until(lambda: any(log.stat().st_size for log in tmp_path.glob("runs/*/status.log")))
    family = psutil.Process(loop.pid).children(recursive=True)
    loop.send_signal(getattr(signal, name))
    assert "fastbrain resume runs/" in loop.communicate(timeout=60)[1]
    assert loop.returncode == 130
    assert not any(each.is_running() for each in family)
    assert not list((tmp_path / "temporary").iterdir())
