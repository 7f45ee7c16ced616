from hamwise_trainer import Verdict
from hamwise_trainer.evaluation.replay import Behaviour, replay


class Recorder:
    def __init__(self, labels):
        self.labels, self.events, self.taught = labels, [], {}

    def classify(self, mail):
        self.events.append(f"judge {mail}")
        return Verdict(self.labels[mail], 0)

    def learn(self, mail, spam):
        self.events.append(f"learn {mail}")
        self.taught[mail] = spam


def run(labels, **behaviour):
    """Every message is spam, and gets the verdict given for it."""
    recorder = Recorder(labels)
    outcomes = list(replay(recorder, [(True, n) for n in range(len(labels))], Behaviour(**behaviour)))
    assert [(spam, verdict.label) for spam, verdict in outcomes] == [(True, label) for label in labels]
    return recorder


def test_each_message_is_judged_before_it_is_learned():
    assert run(["spam"] * 2).events == ["judge 0", "learn 0", "judge 1", "learn 1"]


def test_late_labels():
    assert run(["spam"] * 3, delay=2).events == ["judge 0", "judge 1", "judge 2", "learn 0"]


def test_only_mistakes_and_doubts_are_corrected():
    assert run(["spam", "unsure", "ham"], mistakes_only=True).taught == {1: True, 2: True}


def test_wrong_labels_depend_on_the_seed_alone():
    taught = run(["spam"] * 10_000, wrong_share=0.05).taught
    assert 400 < list(taught.values()).count(False) < 600
    assert taught == run(["ham"] * 10_000, wrong_share=0.05).taught
    assert taught != run(["spam"] * 10_000, wrong_share=0.05, seed=1).taught
