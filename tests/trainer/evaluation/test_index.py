import pytest

from hamwise_trainer import HamwiseError
from hamwise_trainer.evaluation.corpus import read_index


@pytest.fixture
def index(tmp_path):
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail/a b.eml").touch()
    (tmp_path / "mail/é.eml").touch()
    return tmp_path / "index"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "ham mail/a b.eml\nspam mail/é.eml",
        "\r\n# mine\r\n  HAM\tmail\\a b.eml \r\n\r\nSpam   ./mail/é.eml\r\n",
        'Spam corpus of May\rlabel,path\r"ham","mail/a b.eml"\r,\rspam,mail/é.eml,\r',
        "file;label\nmail/a b.eml;ham\nmail/é.eml;spam\n",
    ],
)
def test_as_people_save_it(index, text, codec):
    index.write_bytes(text.encode(codec))
    expected = [(False, index.parent / "mail/a b.eml"), (True, index.parent / "mail/é.eml")]
    assert read_index(index) == read_index(index.parent) == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("ham mail/é.eml\nspam mail/gone.eml", "Line 2 .*gone.eml"),
        ("ham mail/gone.eml\nspam mail/é.eml", "Line 1 .*gone.eml"),
        ("ham gone\nspam mail/é.eml", "Line 1 .*gone"),
        ("hma mail/é.eml\nspam mail/é.eml", "Line 1 .*'ham' or 'spam'"),
        ("ham mail/é.eml\nmaybe", "Line 2 .*'ham' or 'spam'"),
        ("", "lists no messages"),
    ],
)
def test_mistakes_are_named(index, text, problem):
    index.write_text(text, encoding="utf-8")
    with pytest.raises(HamwiseError, match=problem):
        read_index(index)


def test_a_missing_index(index):
    with pytest.raises(HamwiseError, match="cannot be read"):
        read_index(index)


@pytest.mark.parametrize("separator", ",;\t")
def test_further_columns_are_passed_over(tmp_path, separator):
    for name in ("one.eml", "a, b.eml"):
        (tmp_path / name).touch()
    rows = [("label", "path", "note"), ("spam", "one.eml", "checked"), ("ham", "a, b.eml")]
    (tmp_path / "index").write_text("\n".join(map(separator.join, rows)))
    assert read_index(tmp_path) == [(True, tmp_path / "one.eml"), (False, tmp_path / "a, b.eml")]
