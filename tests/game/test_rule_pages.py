"""Code and tests cite rules by codes, which the pages of rules hold in unseen comments."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
CODE = re.compile(r"\b[RD][1-9][0-9]?\b")
COMMENT = re.compile("<!--.*?-->")


def test_each_cited_rule_is_marked_once_and_alike_in_both_languages():
    english, slovak = (path.read_text("utf-8") for path in sorted(ROOT.glob("docs/rules.*.md")))
    marked = CODE.findall(english)
    assert marked == CODE.findall(slovak)
    assert len(marked) == len(set(marked))
    assert not CODE.search(COMMENT.sub("", english + slovak))
    sources = [*ROOT.glob("game/*.py"), *ROOT.glob("judge/play/**/*.py"), *ROOT.glob("tests/game/*.py")]
    assert {code for path in sources for code in CODE.findall(path.read_text("utf-8"))} <= set(marked)
