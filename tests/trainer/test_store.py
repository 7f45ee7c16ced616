import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import patch

import pytest

from hamwise_trainer import DamagedDatabase, HamwiseError, Lesson, SpamFilter
from hamwise_trainer.bulk import classify_sources, learn_sources
from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading.sources import Source
from hamwise_trainer.store import saved_model
from tests.support.letters import history, made_up, promotion

UNSEEN = [made_up(spam, number) for spam in (False, True) for number in range(900, 905)]


def tamper(database, statement):
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute(statement)


def reopened(database):
    with SpamFilter.open(database) as spam_filter:
        return spam_filter.classify_many(UNSEEN)


def test_learning_survives_a_kill(database):
    program = (
        "import os, sys; from hamwise_trainer import SpamFilter;"
        "SpamFilter.open(sys.argv[1]).learn(sys.stdin.buffer.read(), spam=True); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, database], input=promotion(), check=True)
    with SpamFilter.open(database) as spam_filter:
        assert spam_filter.classify(promotion("Sam")).label == "spam"


def test_two_filters_on_one_file_keep_level_through_merges(database, monkeypatch):
    monkeypatch.setattr(saved_model, "_MERGE_AFTER", 3000)
    with (
        SpamFilter.open(database) as one,
        SpamFilter.open(database) as two,
        SpamFilter.open(":memory:") as alone,
    ):
        for turn, (raw, spam) in enumerate(history(15)):
            (one if turn % 3 else two).learn(raw, spam)
            alone.learn(raw, spam)
        expected = alone.classify_many(UNSEEN)
        assert one.classify_many(UNSEEN) == two.classify_many(UNSEEN) == reopened(database) == expected


def test_resting_between_lessons_changes_nothing(untaught):
    with SpamFilter.open(":memory:") as throwaway, SpamFilter.open(":memory:") as awake:
        for raw, spam in history(10):
            awake.learn(raw, spam)
            for spam_filter in (untaught, throwaway):
                spam_filter.learn(raw, spam)
                spam_filter.rest()
        assert (
            untaught.classify_many(UNSEEN) == throwaway.classify_many(UNSEEN) == awake.classify_many(UNSEEN)
        )


def test_many_writers_at_once_lose_nothing(database):
    def teach(part):
        with SpamFilter.open(database) as spam_filter:
            for raw, spam in history(12)[part::4]:
                spam_filter.learn(raw, spam)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(teach, range(4)))
    with SpamFilter.open(database) as spam_filter:
        before = spam_filter.classify_many(UNSEEN)
        spam_filter.retrain()
        assert spam_filter.counts() == (12, 12, 24)
        assert spam_filter.classify_many(UNSEEN) == before


def test_changes_made_during_a_rebuild_are_kept(taught, database):
    with SpamFilter.open(database) as other:
        taught.retrain(lambda *_: other.learn(promotion(), spam=True))
        assert taught.classify(promotion("Sam")).label == "spam"
        assert not taught.stale
        taught.retrain(lambda *_: other.forget(promotion()))
        assert taught.stale


def test_a_full_disk_is_a_clear_error_and_changes_nothing(taught):
    before = taught.classify_many(UNSEEN)
    taught._connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(HamwiseError, match="disk space"):
        taught.learn_many(Lesson(made_up(False, number), True) for number in range(100, 200))
    assert taught.counts() == (40, 40, 80)
    assert taught.classify_many(UNSEEN) == before


def test_a_model_from_another_release_is_rebuilt_from_the_examples(taught, database):
    before = taught.classify_many(UNSEEN)
    tamper(database, "UPDATE model SET version = 0")
    with SpamFilter.open(database) as upgraded:
        assert upgraded.stale
        upgraded.retrain()
    assert reopened(database) == before


def test_a_damaged_model_is_noticed_and_retrain_repairs_it(taught, database):
    before = taught.classify_many(UNSEEN)
    tamper(database, "UPDATE patches SET data = zeroblob(length(data))")
    with SpamFilter.open(database) as spam_filter:
        with pytest.raises(DamagedDatabase, match="retrain"):
            spam_filter.classify(UNSEEN[0])
        spam_filter.retrain()
    assert reopened(database) == before


def test_a_newer_format_is_refused(taught, database):
    tamper(database, "PRAGMA user_version = 99")
    with pytest.raises(HamwiseError, match="newer Hamwise"):
        SpamFilter.open(database)


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "letter").write_bytes(promotion())
    tamper(tmp_path / "other.db", "CREATE TABLE recipes (name)")
    for file in (tmp_path / "letter", tmp_path / "other.db"):
        before = file.read_bytes()
        with pytest.raises(DamagedDatabase):
            SpamFilter.open(file)
        assert file.read_bytes() == before


def test_files_are_private(taught, database):
    assert {path.stat().st_mode & 0o077 for path in (database.parent, *database.parent.iterdir())} == {0}


def test_a_backup_opens_as_the_same_filter(taught, tmp_path):
    taught.backup(tmp_path / "copy.db")
    assert reopened(tmp_path / "copy.db") == taught.classify_many(UNSEEN)


def test_workers_give_the_same_results_as_one_message_at_a_time(taught):
    taught.learn(promotion(), spam=True)
    mails = [raw for raw, _ in history(200)] + [promotion("Sam"), b""]
    sources = [Source(str(number), data=raw) for number, raw in enumerate(mails)]
    *verdicts, unreadable = [verdict for _, verdict, _ in classify_sources(taught, sources)]
    assert verdicts == taught.classify_many(mails[:-1])
    assert isinstance(unreadable, UnreadableMessage)
    changed = [result for _, result in learn_sources(taught, sources[:400], spam=False)]
    assert changed == [False, True] * 40 + [True] * 320


def test_a_file_that_goes_after_it_was_scored_still_gets_a_verdict(untaught, tmp_path):
    untaught.learn(promotion(), spam=True)
    (file := tmp_path / "copy.eml").write_bytes(promotion("Sam"))

    def sources():
        yield from [Source("copy", str(file))] * 96
        file.unlink()

    with patch("hamwise_trainer.bulk.in_parallel", lambda work, tasks: [(t, work(t)) for t in tasks]):
        assert [verdict.label for _, verdict, _ in classify_sources(untaught, sources())] == ["ham"] * 96
