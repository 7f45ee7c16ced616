import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hamwise_trainer.features.extract import TEXT_LIMIT
from hamwise_trainer.reading import read_message
from tests.support.letters import made_up, mail, promotion


def total(explanation):
    return sum(clue.weight for clue in explanation.clues)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.text(max_size=30), st.text("casino pnk.!-\n\u200b\u0301é中文😀İß", max_size=80) | st.text())
def test_clues_add_up_and_point_at_their_words(taught, subject, body):
    message = read_message(made_up(True, 700))._replace(subject=subject, body=body)
    why = taught.explain(message)
    assert why.verdict == taught.classify(message)
    assert total(why) == pytest.approx(why.verdict.score, abs=1e-9)
    for clue in why.clues:
        assert bool(clue.spans) == (clue.kind == "word")
        assert all(0 <= start < end <= len(why.text) for start, end in clue.spans)
        assert not clue.spans or why.text[slice(*clue.spans[0])] == clue.name


def test_a_word_is_one_clue_however_it_is_written(taught):
    why = taught.explain(mail("😀 Casino", "A picnic, then the CASINO and the c.a.s.i.n.o"))
    clues = {clue.name: clue for clue in why.clues}
    assert [why.text[start:end] for start, end in clues["Casino"].spans] == [
        "Casino",
        "CASINO",
        "c.a.s.i.n.o",
    ]
    assert clues["Casino"].weight > 0 > clues["picnic"].weight
    strengths = [abs(clue.weight) for clue in why.clues]
    assert strengths == sorted(strengths, reverse=True)


def test_header_clues_have_plain_names(taught):
    raw = b"Reply-To: cash@elsewhere.test\n" + made_up(True, 700)
    taught.learn(raw, spam=True, weak=True)
    names = {clue.name for clue in taught.explain(raw).clues if clue.kind == "header"}
    assert {"Replies go to a different domain", "The sender"} <= names


def test_a_correction_is_a_clue_too(untaught):
    untaught.learn(promotion(), spam=True)
    for raw, name in [
        (promotion(), "You marked this message as spam"),
        (promotion("Sam", 10), "It is very like a message you marked as spam"),
    ]:
        why = untaught.explain(raw)
        assert why.clues[0].name == name
        assert total(why) == pytest.approx(why.verdict.score)


def test_text_past_the_limit_is_shown_but_not_weighed(taught):
    why = taught.explain(mail("Long", "picnic " * TEXT_LIMIT))
    assert max(end for clue in why.clues for _, end in clue.spans) <= TEXT_LIMIT < len(why.text)
    assert total(why) == pytest.approx(why.verdict.score)
