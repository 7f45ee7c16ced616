import random

import pytest

from tests.support.command import objects

WORDS = {
    "ham": ["agenda", "minutes", "garden", "lunch", "review", "draft", "train", "weekend"],
    "spam": ["prize", "winner", "casino", "pills", "bonus", "claim", "urgent", "jackpot"],
}


@pytest.fixture
def index(tmp_path):
    chance = random.Random(0)
    lines = ["ham empty.eml"]
    (tmp_path / "empty.eml").touch()
    for number, label in enumerate(["ham", "spam"] * 40):
        words = " ".join(chance.choices(WORDS[label], k=12))
        (tmp_path / f"{number}.eml").write_text(f"Subject: Note {number}\n\n{words}\n")
        lines.append(f"{label} {number}.eml")
    (tmp_path / "index").write_text("\n".join(lines))
    return tmp_path / "index"


def test_the_filter_learns_and_an_odd_message_is_passed_over(hamwise, index):
    result = hamwise("evaluate", "--json", index)
    (measures,) = objects(result)
    assert (measures["ham"], measures["spam"], measures["unreadable"]) == (40, 40, 1)
    assert measures["roca_percent"] < 5
    assert "empty.eml: This message is empty." in result.stderr


def test_it_starts_from_nothing(hamwise, index):
    table = hamwise("evaluate", "--delay", "100", index).stdout
    assert "40 (100.00%)" in table
    assert "nothing was called spam" in table


def test_wrong_labels_are_taught(hamwise, index):
    (measures,) = objects(hamwise("evaluate", "--json", "--wrong-labels", "100%", index))
    assert measures["roca_percent"] > 90


def test_a_share_must_be_one(hamwise, index):
    assert "such as 5%" in hamwise("evaluate", "--wrong-labels", "5", index, status=2).stderr
