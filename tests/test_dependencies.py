"""What pyproject.toml declares. .ci/check-installs tries the floors and the wheels."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
REQUIREMENTS = [*map(Requirement, PROJECT["dependencies"] + EXTRAS["cluster"] + EXTRAS["tasks"])]


def imported_modules():
    for source in (ROOT / "fastbrain").rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_what_is_imported_is_what_is_declared():
    modules = {name.partition(".")[0] for name in imported_modules()} - sys.stdlib_module_names
    providers = packages_distributions()
    imported = {canonicalize_name(providers.get(name, [name])[0]) for name in modules - {"fastbrain"}}
    assert imported == {canonicalize_name(requirement.name) for requirement in REQUIREMENTS}


def test_every_dependency_has_a_floor():
    floored = {each.name for each in REQUIREMENTS if any(bound.operator == ">=" for bound in each.specifier)}
    assert floored == {each.name for each in REQUIREMENTS}
