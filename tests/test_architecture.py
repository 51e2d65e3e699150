"""The conventions of docs/contributors/architecture.md that import-linter cannot check."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import deskbell

PACKAGE, TESTS = Path(deskbell.__file__).parent, Path(__file__).parent
MODULES = {path.relative_to(PACKAGE): ast.parse(path.read_text()) for path in sorted(PACKAGE.rglob("*.py"))}

# These are the database layer itself, or a whole domain in one module.
MAY_HOLD_SQL = re.compile(r"^database/|(^|/)(queries|tables)[./]|^(rate_limits|metrics|infra/revisions)\.py")
RUNS_SQL = re.compile(r"\.(sql|fetch_autocommit|fetch_global_row)$|\btx\.(all|first|execute)$")
IS_SQL = re.compile(
    r"\bSELECT\b|\b(INSERT INTO|DELETE FROM|UPDATE \w+ SET|SAVEPOINT|IS (NOT )?NULL)\b|= (ANY\()?\$\d"
)
ORM = ("sqlmodel", "sqlalchemy")


def holds_sql(node):
    match node:
        case ast.Attribute():
            return RUNS_SQL.search(ast.unparse(node))
        case ast.ImportFrom(module=str(module)):
            return module.startswith(ORM)
        case ast.Constant(value=str(text)):
            return IS_SQL.search(text)


def test_sql_is_only_in_queries_modules():
    strays = {
        f"{path}:{node.lineno}"
        for path, tree in MODULES.items()
        if not MAY_HOLD_SQL.search(path.as_posix())
        for node in ast.walk(tree)
        if holds_sql(node)
    }
    assert not strays, " ".join(sorted(strays))


@pytest.mark.parametrize("surface", ["api", "dashboard", "cli"])
def test_surfaces_have_no_queries_of_their_own(surface):
    assert not list((PACKAGE / surface).rglob("queries*"))


def test_no_imports_go_in_a_circle_not_even_lazy_ones():
    graph = grimp.build_graph("deskbell", cache_dir=None)
    TopologicalSorter(
        {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    ).prepare()


def test_limits_are_named_max_or_min():
    names = {node.id for tree in MODULES.values() for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert not {name for name in names if re.match(r"_?(MOST|LONGEST|LARGEST|FEWEST|SHORTEST)_", name)}


def test_each_folder_of_tests_is_named_for_a_package():
    across_packages = {"browser", "faults", "fuzzing", "simulation", "support"}
    folders = {path.parent.relative_to(TESTS) for path in TESTS.glob("*/**/test_*.py")}
    assert not {
        each for each in folders if each.parts[0] not in across_packages and not (PACKAGE / each).is_dir()
    }
