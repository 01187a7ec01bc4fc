import pytest

from agent.sources.checking import check_prose
from agent.sources.search import search
from tests.agent.sources.documents import ROOM, source

QUESTION = """What is the monthly burn? What was revenue in 2025?
What is retention? What was the net result in 2025?"""


@pytest.fixture
def findings():
    found = search(QUESTION, ROOM)
    assert [each.winner for each in found.citations] == [True] * 4
    return found


@pytest.mark.parametrize(
    "sentence",
    [
        "Monthly burn was $420k in March [1].",
        "Monthly burn was $420,000 in March. [1]",
        "Burn was about $0.4 million a month [1].",
        "Monthly burn fell from $455k in December to $420k [1].",
        'According to board.md, "monthly burn was $420k" [1].',
        "Revenue was $3.9 million in 2025 [2].",
        "Revenue was 3,946 thousand in FY25 [2].",
        "Retention rose to 118 percent [3].",
        "The net result was -$4.9m in 2025 [4].",
        "Monthly burn was $420k, and revenue was $3.946m [1][2].",
        "Monthly burn was $420k, and revenue was $3.946m [1, 2].",
    ],
)
def test_a_faithful_sentence_is_kept(findings, sentence):
    checked = check_prose(sentence, findings.citations)
    assert (" ".join(each.text for each in checked.kept), checked.dropped) == (sentence, ())


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        ("Monthly burn was $420k.", "cites no source"),
        ("Monthly burn was $420k [9].", "no source [9]"),
        ("Monthly burn was $510k [1].", "do not give $510k"),
        ("Monthly burn was $420m [1].", "do not give $420m"),
        ("Monthly burn was €420k [1].", "do not give €420k"),
        ("Monthly burn was 420% [1].", "do not give 420%"),
        ("Monthly burn was $420.4k [1].", "do not give"),
        ("Monthly burn was nine million [1].", "do not give"),
        ("Monthly burn was $420k [2].", "do not give $420k"),
        ("Revenue was $4.0 million in 2025 [2].", "do not give"),
        ("Revenue was $3,946 million in 2025 [2].", "do not give"),
        ("Revenue was -$3.9m in 2025 [2].", "do not give"),
        ("Revenue was $3.9m in 2023 [2].", '"2023"'),
        ("Monthly burn at Globex was $420k in March [1].", '"Globex"'),
        ('Burn is "under control" [1].', 'do not say "under control"'),
        ("The founders are hiding losses [1].", "do not support"),
        ("Monthly burn was not $420k [1].", "negation"),
        ("Retention fell to 118% [3].", "opposite"),
        ("Revenue was $420k, and monthly burn was $3.9m [1][2].", "of something else"),
        ("It is [1].", "nothing that can be checked"),
    ],
)
def test_an_unsupported_sentence_is_dropped_with_why(findings, sentence, why):
    checked = check_prose(sentence, findings.citations)
    assert checked.kept == ()
    assert why in checked.dropped[0].why


def test_each_sentence_stands_or_falls_alone(findings):
    prose = "Burn was $420k. [1] Burn is $9k. [1]\n- Revenue was $3.9m [2]\n\nBuy it."
    checked = check_prose(prose, findings.citations)
    assert checked.kept == (("Burn was $420k. [1]", (1,)), ("Revenue was $3.9m [2]", (2,)))
    assert [each.text for each in checked.dropped] == ["Burn is $9k. [1]", "Buy it."]


def test_a_superseded_source_must_be_named_as_such():
    found = search("What is the burn?", [source("old.md", "Burn is $510k.", superseded_by="new")])
    assert not check_prose("Burn is $510k [1].", found.citations).kept
    assert check_prose("A superseded draft says burn is $510k [1].", found.citations).kept
