"""The manual has a meaning and a remedy for all that we can blame, and for nothing else."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

import wowprobe
from wowprobe.causes import CauseCode
from wowprobe.checks.doctor import Step
from wowprobe.config.lint import Rule

ROOT = Path(__file__).parents[1]
CAUSES = set(get_args(CauseCode))
KINDS = sorted(path.parent.name for path in ROOT.glob("wowprobe/checks/*/kind.py"))


def rows(page, section=None):
    """The cells of each row whose first cell is in code type, by each word of that cell."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    if section:
        text = re.search(rf"(?msi)^## {section}\n(.*?)(?=^## |\Z)", text)[1]
    lines = re.findall(r"(?m)^\| (`.*) \|$", text)
    return [
        (word, cells)
        for first, *cells in (line.split(" | ") for line in lines)
        for word in re.findall("`(.*?)`", first)
    ]


def listed(page, section=None):
    return {word for word, _ in rows(page, section)}


@cache
def sources():
    """Of the modules that run sweeps, or handle a cause."""
    texts = {path: path.read_text("utf-8") for path in ROOT.glob("wowprobe/**/*.py")}
    del texts[ROOT / "wowprobe/causes.py"]
    return {
        path: ast.parse(text)
        for path, text in texts.items()
        if {"checks", "sweeping"} & set(path.relative_to(ROOT).parts)
        or re.search(r"\b(Cause|CauseCode|Lack|SetupError)\b", text)
    }


def texts_in(tree):
    return {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}


@cache
def carriers():
    """By the name of each function and class that takes a cause: its places and keywords."""
    found = {}
    for node in (node for tree in sources().values() for node in ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            takes = [(a.arg, a.annotation) for a in node.args.args if a.arg != "self"]
        elif isinstance(node, ast.ClassDef):
            fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
            takes = [(field.target.id, field.annotation) for field in fields]
            for init in (each for each in node.body if getattr(each, "name", "") == "__init__"):
                takes = [(a.arg, a.annotation) for a in init.args.args[1:]]
        else:
            continue
        for place, (name, hint) in enumerate(takes):
            if hint and re.match(r"CauseCode\b", ast.unparse(hint)):
                found.setdefault(node.name, set()).update((place, name))
    return found


def given_as_causes(tree):
    """The words that stand where a call takes a cause. mypy follows those that come by a name."""
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        places = carriers().get(getattr(call.func, "attr", getattr(call.func, "id", "")), ())
        arguments = [*enumerate(call.args), *((each.arg, each.value) for each in call.keywords)]
        for value in (value for place, value in arguments if place in places):
            choices = [value.body, value.orelse] if isinstance(value, ast.IfExp) else [value]
            yield from (each.value for each in choices if isinstance(each, ast.Constant))


def test_the_manual_lists_each_cause_and_no_other():
    assert listed("causes.md") == CAUSES


def test_each_listed_cause_is_one_that_the_code_gives():
    assert set().union(*map(texts_in, sources().values())) >= CAUSES


def test_the_code_gives_no_cause_that_is_not_listed():
    given = {word for tree in sources().values() for word in given_as_causes(tree)}
    assert given - {None} <= CAUSES


def test_no_word_that_looks_like_a_cause_is_unknown_to_the_manual():
    """This finds one that reaches a result by way of a variable or a table."""
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    texts = {text for tree in sources().values() for text in texts_in(tree)}
    words = {text for text in texts if re.fullmatch(r"[a-z]+(-[a-z]+)+", str(text))}
    assert {word for word in words if f"`{word}" not in manual} <= {"raid-only"}  # a refusal


def test_no_type_check_is_waived_where_causes_are_made():
    for path in sources():
        waived = re.search(r"cast\(\W?CauseCode|ignore\[(arg-type|assignment)", path.read_text())
        assert not waived, path


@pytest.mark.parametrize(
    "code",
    [
        'Cause("new", 1, text)',
        'SetupError(code="new", message=text)',
        'worker.setting_up("new")',
        'cannot(text, "not-there" if away else "new")',
        'Verdict(text, seen, "new")',
    ],
)
def test_a_cause_that_is_spelled_in_a_new_place_is_found(code):
    assert "new" in given_as_causes(ast.parse(code))


@pytest.mark.parametrize("kind", KINDS)
def test_a_kinds_causes_are_under_its_own_heading(kind):
    trees = [tree for path, tree in sources().items() if kind in path.relative_to(ROOT).parts]
    given = {word for tree in trees for word in given_as_causes(tree)} - {None}
    assert given
    assert given <= listed("causes.md", kind) | listed("causes.md", "Any sweep")


@pytest.mark.parametrize("page", ["causes.md", "troubleshooting.md"])
def test_each_row_has_a_meaning_and_a_remedy(page):
    for word, (*_, meaning, remedy) in rows(page):
        assert len(meaning.split()) > 1, word
        assert remedy.strip(), word


def test_the_manual_lists_each_step_of_doctor():
    assert listed("troubleshooting.md", "Doctor") == set(get_args(Step))


def test_the_manual_lists_each_error_with_its_base():
    names = re.findall(r"import (\w+Error) as", (ROOT / "wowprobe/__init__.pyi").read_text())
    bases = {name: f"`{getattr(wowprobe, name).__bases__[0].__name__}`" for name in names}
    assert {name: cells[0] for name, cells in rows("troubleshooting.md", "Errors")} == bases
    assert {name for name in dir(wowprobe.errors) if name.endswith("Error")} <= set(names)


def test_the_manual_lists_each_rule_of_lint():
    assert listed("lint.md", "Rules") == set(get_args(Rule))
