import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from wowprobe.linting import Change, LintReport
from wowprobe.report.lint import markdown
from wowprobe.report.markdown import markdown_text
from wowprobe.serverdb.model import Origin, ServerTables

PIECES = [*"\\*_[]()<>|&~$@#!:-+=. 1a", "&amp;", "www.", "://", "1. ", "<b>"]
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip))
def test_any_text_renders_as_itself_in_a_list_and_in_a_cell(text):
    for template, tag in (("- {}", "li"), ("| h |\n|---|\n| {} |", "td")):
        page = RENDERER.render(template.format(markdown_text(text)))
        shown = re.sub("</?code>", "", re.search(f"<{tag}>(.*)</{tag}>", page)[1])
        assert ("<" in shown, html.unescape(shown)) == (False, text.strip())


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Mine: way in (map 36), a_b.sql:12 & so on!", None),
        ("`quest_template` lacks it", None),
        ("ask @all, see #12 or http://a.b", "ask `@all`, see `#12` or `http://a.b`"),
        ("`<b>`\n# x", r"\`\<b\>\`\\n# x"),
    ],
)
def test_plain_text_is_left_alone_and_mentions_become_code(text, written):
    assert markdown_text(text) == (written or text)


def test_a_huge_change_still_fits_in_a_comment():
    changes = [Change((id,), "x" * 100, Origin()) for id in range(2000)]
    comment = markdown(LintReport(ServerTables(), "vmangos", changes=changes))
    assert len(comment) < 65_536
    assert comment.count("x" * 100) + int(re.search(r"And 1,(\d+) more", comment)[1]) == 1000
