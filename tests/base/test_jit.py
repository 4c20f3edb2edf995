"""The compile cache, and the private parts of numba that it rests on."""

import shutil
import sys
from pathlib import Path

import pytest

import fastbrain
from fastbrain.base import jit
from support import without_module

SHORT = ("evolve", "--nodes", "1M", "--seed", 1, "--generations", 2)
PROBE = """
from fastbrain.base.jit import inlined, jit, lean_jit

@inlined
def double(number):
    return 2 * number

@lean_jit
def lean(number):
    return double(number) + 1

@jit
def allocating(number):
    return len([double(each) for each in range(number)])

print(lean(20), allocating(7), lean(0.25), sum(len(each.stats.cache_misses) for each in (lean, allocating)))
"""
COMPILED, CACHED = "41 7 1.5 3\n", "41 7 1.5 0\n"


@pytest.fixture
def package(tmp_path):
    """A copy of the package, which programs started in `tmp_path` use."""
    source = Path(fastbrain.__file__).parent
    return shutil.copytree(source, tmp_path / "fastbrain", ignore=shutil.ignore_patterns("__pycache__"))


@pytest.fixture
def probe(tmp_path, start):
    """Run a few small kernels, and return their results with the number that had to be compiled."""
    (tmp_path / "probe.py").write_text(PROBE)

    def run(env=None):
        cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        output, errors = start("probe.py", program=[sys.executable], env=cache | (env or {})).communicate()
        assert errors == ""
        return output

    return run


def test_numba_still_has_the_options_that_make_kernels_quick():
    """They are undocumented, so any that numba drops are left out in silence."""
    options = {"_nrt": False, "no_cfunc_wrapper": True, "no_cpython_wrapper": True, "forceinline": True}
    assert jit.inlined(lambda: 0).targetoptions.items() >= options.items()


@pytest.mark.slow
def test_a_warm_run_neither_compiles_nor_sets_up_the_compiler(cli):
    main_job = ("evolve", "--nodes", "1M", "--seed", 1, "--json")
    cli(*main_job, process=True)
    notices = cli(*main_job, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "Compiling" not in notices
    assert "numba.np.linalg" not in notices


def test_damaged_entries_are_rebuilt(tmp_path, probe):
    assert probe() == COMPILED
    for file in (tmp_path / "cache").rglob("*.nbc"):
        content = bytearray(file.read_bytes())
        start = content.index(b"__main__", 1000)  # Within the compiled object, so that it still unpickles.
        content[start - 200 : start] = bytes(200)
        file.write_bytes(content)
    assert [probe(), probe()] == [COMPILED, CACHED]

    for file in [*(tmp_path / "cache").rglob("*lean*.nbc"), *(tmp_path / "cache").rglob("*allocating*.nbi")]:
        file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert [probe(), probe()] == [COMPILED, CACHED]


def test_swapped_entries_are_rebuilt(tmp_path, probe):
    probe()
    first, second = (tmp_path / "cache").rglob("*lean*.nbc")
    contents = first.read_bytes(), second.read_bytes()
    second.write_bytes(contents[0])
    first.write_bytes(contents[1])
    assert probe() == "41 7 1.5 2\n"


def test_an_entry_is_renewed_when_a_source_that_it_may_use_changes(tmp_path, package, probe):
    probe()
    for source, outcome in [
        (tmp_path / "neighbour.py", COMPILED),
        (package / "model.py", COMPILED),
        (package / "base" / "jit.py", COMPILED),
        (package / "simulation" / "intrinsics.py", COMPILED),
        (package / "views" / "theme.py", CACHED),
    ]:
        with source.open("a") as file:
            file.write("# Changed\n")
        assert probe() == outcome, source


@pytest.mark.parametrize(
    "move",
    [
        "import sys; sys.modules['fastbrain.base.jit_cache'] = None",
        "del numba.core.caching.Cache._load_overload",
        "del numba.core.caching.IndexDataCacheFile.load",
        "del numba.core.cpu.CPUTargetOptions",
        "options = numba.core.cpu.CPUTargetOptions.__base__; del options._nrt, options.no_cfunc_wrapper",
    ],
)
def test_kernels_run_when_numba_moves_a_private_part(tmp_path, probe, move):
    moved = without_module(tmp_path, "sitecustomize", f"import numba; {move}")
    assert probe(moved) == COMPILED
    assert probe(moved) in (COMPILED, CACHED)


def test_no_writable_place_for_the_cache(tmp_path, probe):
    """A file stands wherever numba would make its folder, which stops root too."""
    (tmp_path / "__pycache__").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "probe.py"))
    assert probe(nowhere) == COMPILED
    assert sys.platform != "linux" or not list(tmp_path.rglob("*.nbi"))


def test_two_first_runs_at_once(tmp_path, start, cli):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for process in [start(*SHORT, "--json", env=cache) for _ in range(2)]:
        assert process.communicate()[1].count("Compiling") == 1
        assert process.returncode == 3
    assert len([path for path in (tmp_path / "runs").iterdir() if path.stem != "latest"]) == 2
    assert "Compiling" not in cli(*SHORT, code=3, env=cache).stderr


@pytest.mark.slow
def test_disabling_the_compiler_is_refused_in_one_line(refused):
    for command in (["evolve"], ["lab", "snake"]):
        assert "NUMBA_DISABLE_JIT is set" in refused(*command, env={"NUMBA_DISABLE_JIT": "1"})
