"""pyproject.toml says what the code needs. A package that only comes with another may go in that one's next release."""

import re
import sys
import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

REPOSITORY = Path(__file__).parents[1]
SETTINGS = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = SETTINGS["project"]
PACKAGES = [REPOSITORY / folder for folder in SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
REQUIRED = {canonicalize_name(each.name): each for each in map(Requirement, PROJECT["dependencies"])}
EXTRAS = [line for extra, lines in PROJECT["optional-dependencies"].items() if extra != "dev" for line in lines]
# Modules that are not named as their distributions are.
DISTRIBUTIONS = {"PIL": "pillow", "pymupdf": "pymupdf-lite", "skimage": "scikit-image", "Stemmer": "pystemmer"}
ONLY_FOR_TYPE_CHECKS = {"types_boto3_s3"}
# The linter allows one module to a line. Parsing every file would take a second.
IMPORT = re.compile(r"^ *(?:from (?=\S+ import )|import (?=\S+(?: as \w+)?(?:$|  #)))(\w[\w.]*)", re.MULTILINE)


@cache
def imported_modules():
    modules = set()
    for path in (path for package in PACKAGES for path in package.rglob("*.py")):
        modules.update(IMPORT.findall(path.read_text(encoding="utf-8")))
    return modules - ONLY_FOR_TYPE_CHECKS


def test_every_imported_package_is_declared():
    own = {package.name for package in PACKAGES}
    others = {module.partition(".")[0] for module in imported_modules()} - own - sys.stdlib_module_names
    declared = REQUIRED.keys() | {canonicalize_name(Requirement(line).name) for line in EXTRAS}

    assert {"duckdb", "numpy", "PIL", "dask"} <= others
    assert {canonicalize_name(DISTRIBUTIONS.get(module, module)) for module in others} - declared == set()


def test_every_python_that_is_promised_can_install_the_dependencies():
    promised = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}.7" for minor in range(40)))

    assert "3.11.7" in promised
    for name in REQUIRED:
        allowed = SpecifierSet(metadata.metadata(name).get("Requires-Python", ""))
        assert list(allowed.filter(promised)) == promised, name


def test_a_package_whose_private_modules_are_used_is_held_to_one_minor_version():
    own = {package.name for package in PACKAGES}
    for name in {module.partition(".")[0] for module in imported_modules() if "._" in module} - own:
        major, minor, *_ = map(int, metadata.version(name).split("."))
        allowed = REQUIRED[name].specifier
        assert f"{major}.{minor + 1}" not in allowed and f"{major}.{minor - 1}.99" not in allowed, name
