import json
import subprocess
import sys

import pytest

from hamwise_desktop.cli.parser import build_parser
from hamwise_plugin.home import Home
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab.catalogue import MODELS
from tests.support.lab_mail import write_corpus


@pytest.fixture
def index(tmp_path):
    return write_corpus(tmp_path / "corpus")


@pytest.fixture
def lab(capsys, tmp_path, monkeypatch):
    """Runs an action in this process, to import scikit-learn only once, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        arguments = build_parser("lab").parse_args(["lab", *map(str, words)])
        arguments.run(arguments)
        return capsys.readouterr().out

    return run


def objects(output):
    return [json.loads(line) for line in output.splitlines()]


def test_compare_runs_every_model_by_default(hamwise, index):
    result = hamwise("lab", "compare", "--json", index)
    rows = objects(result.stdout)
    assert [row["model"] for row in rows] == list(MODELS)
    assert (rows[0]["accuracy"], rows[0]["spam_precision"], rows[0]["threshold"]) == (12 / 21, None, 0.5)
    assert rows[-1]["accuracy"] == 1
    assert "Warning" not in result.stderr


def test_compare_prints_measures_and_confusion(lab, index):
    lines = lab("compare", index, "--model", "dummy", "--folds", 5, "--threshold", "99.9%").splitlines()
    assert lines[0] == "40 good messages and 30 spam; 5 folds, seed 0; threshold 0.999"
    assert lines[3].split() == ["dummy", "57.14%", "-", "0.00%", "57.14%", "100.00%", "0.00%"]
    assert lines[6].split()[:7] == ["dummy", "40", "0", "30", "0", "0.00%", "1.00"]


def test_taught_mail_is_a_corpus(lab, index):
    with pytest.raises(HamwiseError, match="empty"):
        lab("compare", "--taught")
    with Home.default().open_filter() as spam_filter:
        for path in index.parent.glob("*/*.eml"):
            spam_filter.learn(path.read_bytes(), spam=path.parent.name == "spam")
    assert lab("compare", "--taught", "--by-time", "--model", "dummy").startswith(
        "40 good messages and 30 spam"
    )


@pytest.mark.parametrize("model", [[], *(["--model", name] for name in MODELS if MODELS[name].linear)])
def test_words_lists_both_ends_and_exports(lab, index, tmp_path, model):
    found = objects(lab("words", index, *model, "--top", 2, "--json", "--no-stem", "--export", "words.tsv"))
    assert [word["ham_count"] == 0 for word in found] == [True, True, False, False]
    assert [word["spam_count"] == 0 for word in found] == [False, False, True, True]
    exported = (tmp_path / "words.tsv").read_text()
    assert exported.startswith("word\tspam_count\tham_count\tspam_probability\tham_probability\n")
    assert "\noffers\t" in exported
    assert found[0]["word"] in lab("words", index, *model, "--no-stem").splitlines()[2]


def test_fit_reads_what_features_wrote_and_logs_the_run(lab, index, tmp_path):
    (tmp_path / "words.txt").write_text("prize\npills\nlunch\nagenda\n")
    lab("features", index, "--words", "words.txt", "-o", "table.tsv")
    assert lab("features", index, "--words", "words.txt") == (tmp_path / "table.tsv").read_text()

    (fitted,) = objects(
        lab("fit", "table.tsv", "--label", "spam", "--test-ratio", 0.2, "-o", "run", "--json")
    )
    assert fitted["accuracy"] == 1
    predictions = (tmp_path / "run/logistic-predictions.tsv").read_text()
    log = (tmp_path / "run/logistic.log").read_text()
    assert "Accuracy: 100.00%" in log
    assert log.endswith(predictions)
    table = (tmp_path / "table.tsv").read_text().splitlines()
    predicted = [line.split("\t") for line in predictions.splitlines()[1:]]
    assert len(predicted) == 14
    assert all(table[int(row) - 1][-1] == spam == guess for row, spam, guess, _ in predicted)


def test_report_writes_a_page_even_for_little_mail(lab, tmp_path):
    assert "hamwise-report.html" in lab("report", write_corpus(tmp_path / "few", 5, 5))
    page = (tmp_path / "hamwise-report.html").read_text(encoding="utf-8")
    assert all(name in page for name in MODELS)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["compare"], "Give an index"),
        (["words", "absent"], "absent"),
        (["fit", "absent.csv"], "Cannot read absent.csv"),
        (["compare", "corpus", "--folds", 3, "--test-ratio", 0.5], "Leave out --test-ratio"),
        (["features", "corpus", "-o", "corpus"], "Cannot write corpus"),
    ],
)
def test_mistakes_get_a_sentence(lab, index, words, cause):
    with pytest.raises(HamwiseError, match=cause):
        lab(*words)


@pytest.mark.parametrize("words", [["--threshold", 1], ["--test-ratio", 30], ["--folds", 1], ["--seed", -1]])
def test_values_out_of_range_are_refused(lab, index, words, capsys):
    with pytest.raises(SystemExit):
        lab("compare", index, *words)
    assert "give a" in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    code = "import sys, hamwise_desktop.cli.lab; print({'sklearn', 'numpy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
