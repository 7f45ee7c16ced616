import pytest

from hamwise_trainer import Lesson, SpamFilter
from tests.support.letters import history


@pytest.fixture
def database(tmp_path):
    return tmp_path / "filter" / "model.db"


@pytest.fixture
def untaught(database):
    with SpamFilter.open(database) as spam_filter:
        yield spam_filter


@pytest.fixture
def taught(untaught):
    untaught.learn_many(Lesson(raw, spam) for raw, spam in history(40))
    return untaught
