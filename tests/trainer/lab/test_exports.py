import csv
import io
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab.catalogue import MODELS
from hamwise_trainer.lab.corpus import load_corpus
from hamwise_trainer.lab.report.page import render
from hamwise_trainer.lab.report.study import study
from hamwise_trainer.lab.spambase import features_tsv, read_word_list
from hamwise_trainer.lab.splits import Split
from hamwise_trainer.lab.training import Trainer
from hamwise_trainer.lab.words import READABLE, Word, vocabulary
from tests.support.lab_mail import mail, write_corpus, write_mail


def rows(tsv):
    return [{k: float(v) for k, v in row.items()} for row in csv.DictReader(io.StringIO(tsv), delimiter="\t")]


def test_features_of_plain_text(tmp_path):
    body = f"Free cash, 20 now!! {'z' * 21} a@b.example"
    corpus = load_corpus([write_mail(tmp_path, ham=[mail("", "")], spam=[mail("FREE", body)])])
    empty, row = rows(features_tsv(corpus, ["free", "free cash", "gone"], "!= \t!"))
    assert not any(empty.values())
    assert {name: value for name, value in row.items() if value} == pytest.approx(
        {
            "word_freq_free": 200 / 9,
            "word_freq_free_cash": 100 / 9,
            "token_freq_address": 100 / 9,
            "token_freq_number": 100 / 9,
            "token_freq_long_word": 100 / 9,
            "char_freq_!": 200 / 58,
            "capital_run_length_average": 2.5,
            "capital_run_length_longest": 4,
            "capital_run_length_total": 5,
            "body_richness": 8 / 53,
            "subject_richness": 1 / 4,
            "body_characters": 53,
            "body_words": 8,
            "spam": 1,
        },
        rel=1e-5,
    )
    assert [name for name in row if name.startswith("char")] == ["char_freq_!", "char_freq_="]


def test_features_of_links(tmp_path):
    urls = ("http://a.b.example/x.y.html", "https://A.b.example/", "http://c.example", "mailto:me@c.example")
    page = mail("", "".join(f'<a href="{url}">go</a> ' for url in urls), "Content-Type: text/html\n")
    (row,) = rows(features_tsv(load_corpus([write_mail(tmp_path, ham=[page])]), ["go"], ""))
    names = ("has_html", "links", "external_links", "link_domains", "most_dots_in_a_link")
    assert [row[name] for name in names] == [1, 4, 3, 2, 4]


@pytest.mark.parametrize(
    "saved",
    [
        "café\nclick here\n".encode(),
        "# my list\r\n\r\nCAFÉ \r\nClick  here\r\ncafé".encode("cp1252"),
        '"cafe\u0301", "click here",""'.encode("utf-16"),
    ],
)
def test_a_word_list_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "words").write_bytes(saved)
    assert read_word_list(tmp_path / "words") == ["café", "click here"]


@pytest.mark.parametrize(("text", "cause"), [("\n", "0 words"), ("free\n$$$\n", "Line 2 .* --characters")])
def test_a_word_list_without_words_is_refused(tmp_path, text, cause):
    (tmp_path / "words").write_text(text)
    with pytest.raises(HamwiseError, match=cause):
        read_word_list(tmp_path / "words")


def test_the_vocabulary_gives_smoothed_probabilities(tmp_path):
    good = [mail("", "tea tea"), mail("", "the tea"), mail("", "cash")]
    trainer = Trainer(load_corpus([write_mail(tmp_path, ham=good, spam=[mail("", "cash cash cash")])]))
    assert vocabulary(trainer, READABLE) == [
        Word("cash", 1, 1, 2 / 3, 2 / 5),
        Word("tea", 0, 2, 1 / 3, 3 / 5),
    ]
    assert vocabulary(trainer, replace(READABLE, presence=False))[0] == Word("cash", 3, 1, 4 / 5, 2 / 6)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_report_is_self_contained_and_mail_stays_text(tmp_path):
    subject = '<script>alert(1)</script><img src="x"> $x^$'
    write_corpus(tmp_path)
    write_mail(
        tmp_path, spam=[mail(subject, "meeting garden lunch minutes draft review weekend agenda " * 9)]
    )
    models = [MODELS[name] for name in ("dummy", "keywords", "multinomial-nb")]
    findings = study(load_corpus([tmp_path]), models, Split(folds=2), {})
    page = Page(render(findings, 0.95))

    assert subject in page.text
    assert not {"script", "link", "iframe", "url", "number"} & {tag for tag, _ in page.tags}
    images = [attributes for tag, attributes in page.tags if tag == "img"]
    assert [image["alt"].split()[0] for image in images] == [
        "Donut", "Word", "Word", "ROC", "Naive", "Error", "Error",
    ]  # fmt: skip
    assert all(image["src"].startswith("data:image/") for image in images)
    assert all(attributes["href"].startswith("#") for tag, attributes in page.tags if tag == "a")
    assert [attributes["id"] for _, attributes in page.tags if "checked" in attributes] == ["at2"]
    assert page.text.count("spam caught") >= 5 * len(models)
    sizes = [size for size, _ in findings.by_training_size["multinomial-nb"]]
    assert sizes == sorted(sizes)
    assert sizes[-1] == 35
