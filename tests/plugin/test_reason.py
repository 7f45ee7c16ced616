import pytest

from hamwise_plugin.reason import percent, reason
from hamwise_trainer.verdict import Clue, Explanation, Verdict


def explain(label, *clues):
    return reason(Explanation(Verdict(label, sum(clue.weight for clue in clues)), "", clues))


def test_the_strongest_words_and_one_other_clue_are_named_weightier_first():
    assert (
        explain(
            "spam",
            Clue("your", 3),
            Clue("prize", 2),
            Clue("lunch", -2),
            Clue("Replies go elsewhere", 1.5, kind="header"),
            Clue("claim", 1),
        )
        == "What makes it look like spam: words such as “prize” and “claim”; replies go elsewhere."
    )


def test_a_faint_other_clue_is_left_out():
    sentence = explain("ham", Clue("会议", -3), Clue("The sender", -0.1, kind="header"))

    assert sentence == "What makes it look like good mail: the word “会议”."


def test_an_unsure_verdict_gives_both_sides_or_says_that_there_is_little():
    assert (
        explain("unsure", Clue("prize", 2), Clue("The sender", -1, kind="header"))
        == "The clues disagree: for spam, the word “prize”; for good mail, the sender."
    )
    assert (
        explain("unsure", Clue("Prior", 0.1, kind="prior")) == "There is too little in this message to tell."
    )


@pytest.mark.parametrize("kind", ["rule", "correction"])
def test_the_users_word_is_the_whole_reason(kind):
    assert explain("ham", Clue("prize", 9), Clue("You said so", -12, kind=kind)) == "You said so."


@pytest.mark.parametrize(
    ("probability", "words"), [(0, "under 1%"), (0.01, "1%"), (0.624, "62%"), (0.996, "over 99%")]
)
def test_a_probability_never_reads_as_certain(probability, words):
    assert percent(probability) == words
