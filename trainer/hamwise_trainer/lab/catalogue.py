"""The models and their preprocessing, a row each. Listing them does not import scikit-learn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal


@dataclass(frozen=True)
class Preprocessing:
    lower_case: bool = True
    strip_html: bool = True
    normalise: bool = True  # every URL, address, number and dollar sign becomes one word for its kind
    drop_stop_words: bool = False
    stem: bool = True
    min_count: int = 2  # occurrences in the training part
    vocabulary: int = 2500  # 0 for no limit
    rank: Literal["frequency", "information"] = "frequency"
    presence: bool = True  # or else counts
    phrases: bool = False
    headers: bool = False
    shape: bool = False  # is a reply, has HTML, and counts of tags, exclamation marks, words and digits


@dataclass(frozen=True)
class Model:
    name: str
    summary: str
    estimator: str  # the name of a class that estimators.py defines or imports
    preprocessing: Preprocessing | None  # None for a model that reads the messages itself
    parameters: Mapping[str, object] = field(default_factory=dict)
    linear: bool = False  # has a weight for each word
    scaled: bool = False  # needs columns of numbers brought to one scale
    threaded: bool = False  # trains outside the GIL, so its folds can run side by side

    def changed(self, **steps: Any) -> "Model":
        """This model with some steps of its preprocessing switched."""
        return replace(self, preprocessing=self.preprocessing and replace(self.preprocessing, **steps))


_ROWS = (
    Model("dummy", "Always answers with the larger class.", "Majority", None),
    Model("keywords", "Looks for phrases from a fixed list, and learns nothing.", "Keywords", None),
    Model(
        "gaussian-nb",
        "Naive Bayes that fits a bell curve to each word in each class.",
        "Gaussian",
        Preprocessing(rank="information"),
    ),
    Model(
        "multinomial-nb",
        "Naive Bayes on how often each stem occurs, without stop words.",
        "MultinomialNB",
        Preprocessing(drop_stop_words=True, presence=False, vocabulary=0),
        linear=True,
    ),
    Model(
        "bernoulli-nb",
        "Naive Bayes on the 500 most informative words, phrases and header features.",
        "BernoulliNB",
        Preprocessing(min_count=3, vocabulary=500, rank="information", phrases=True, headers=True),
    ),
    Model(
        "decision-tree",
        "Asks about one word after another until it is sure.",
        "DecisionTreeClassifier",
        Preprocessing(),
        {"criterion": "entropy"},
        threaded=True,
    ),
    Model(
        "neural-net",
        "ReLU layers of 10, 20, 20, 20 and 20 units, and a sigmoid output.",
        "NeuralNet",
        Preprocessing(),
        {"hidden_layer_sizes": (10, 20, 20, 20, 20), "batch_size": 32, "max_iter": 100},
        scaled=True,
    ),
    Model(
        "logistic",
        "Adds up weights for 6,000 words and the shape of the message.",
        "LogisticRegression",
        Preprocessing(stem=False, vocabulary=6000, shape=True),
        {"max_iter": 1000},
        linear=True,
        scaled=True,
        threaded=True,
    ),
    Model(
        "linear-svm",
        "Draws the line with the widest margin between the classes.",
        "CalibratedSVM",
        Preprocessing(vocabulary=0),
        {"C": 0.1},
        linear=True,
        scaled=True,
    ),
    Model("hamwise", "The filter in Hamwise, taught from nothing.", "Hamwise", None),
)
MODELS = {model.name: model for model in _ROWS}

# The words and characters that Hopkins, Reeber, Forman and Suermondt counted for Spambase.
SPAMBASE_WORDS = (
    "make", "address", "all", "3d", "our", "over", "remove", "internet", "order", "mail", "receive", "will",
    "people", "report", "addresses", "free", "business", "email", "you", "credit", "your", "font", "000",
    "money", "hp", "hpl", "george", "650", "lab", "labs", "telnet", "857", "data", "415", "85", "technology",
    "1999", "parts", "pm", "direct", "cs", "meeting", "original", "project", "re", "edu", "table",
    "conference",
)  # fmt: skip
SPAMBASE_CHARACTERS = ";([!$#"
