"""The report's HTML. It has no script and loads nothing; all text from mail goes through `_mail`."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

import numpy as np

from hamwise_trainer.lab.report import plots
from hamwise_trainer.lab.report.study import Study
from hamwise_trainer.lab.report.style import STYLE
from hamwise_trainer.lab.results import HEADINGS, Result, cost_of_a_loss, show_measure
from hamwise_trainer.lab.words import strongest
from hamwise_trainer.word_cloud import word_cloud

_THRESHOLDS = (0.5, 0.9, 0.99, 0.999)
_IN_SCOREBOARD = ("accuracy", "spam_precision", "spam_recall", "f1", "false_alarm_rate", "total_cost_ratio")
_CLASSES = (("spam", "spam"), ("good", "good mail"))  # the style's name, and the reader's
_CLOUD_COLOURS = (
    ("#b23f08", plots.SPAM, "#dd7f45", "#c9966f"),
    ("#124f87", plots.GOOD, "#4c93d0", "#7ba3c4"),
)


def render(study: Study, threshold: float = 0.5) -> str:
    """The page opens at `threshold`, and offers the usual others."""
    thresholds = sorted({*_THRESHOLDS, threshold})
    sections = {
        "Who wins?": _scoreboard(study, thresholds, threshold),
        "What does each class talk about?": _clouds(study),
        "What does caution cost?": _roc(study),
        "How does naive Bayes decide?": _bayes(study),
        "Which words tip the scale?": _predictors(study),
        "Does more help?": _curves(study),
        "What fools them?": _hardest(study),
    }
    links = "".join(f'<a href="#part{at}">{title}</a>' for at, title in enumerate(sections, 1))
    body = "".join(
        f'<section id="part{at}"><h2>{title}</h2>{content}</section>\n'
        for at, (title, content) in enumerate(sections.items(), 1)
    )
    switches = "".join(f"#at{at}:checked ~ .at{at} {{ display: block; }}" for at in range(len(thresholds)))
    spam = int(study.corpus.spam.sum())
    good = len(study.corpus.spam) - spam
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Hamwise lab report</title><style>{STYLE}{switches}</style></head>
<body><main><header><div><div class="quiet">Hamwise lab report</div><h1>How to catch spam</h1>
<p class="lead">Take <b class="good">{good:,} good messages</b> and <b class="spam">{spam:,} spam</b>.
Let each model study some of them, then test it on mail that it has never seen ({study.split}).</p>
<nav>{links}</nav></div>
{_image(plots.donut(good, spam), f"Donut chart: {good:,} good messages and {spam:,} spam")}</header>
{body}</main></body></html>
"""


def _scoreboard(study: Study, thresholds: list[float], chosen: float) -> str:
    buttons = "".join(
        f'<input type="radio" name="threshold" id="at{at}"{" checked" * (threshold == chosen)}>'
        f'<label for="at{at}">{100 * threshold:.10g}% sure</label>'
        for at, threshold in enumerate(thresholds)
    )
    panels = "".join(
        f'<div class="at{at}">{_panel(study.results, threshold)}</div>'
        for at, threshold in enumerate(thresholds)
    )
    return f"""<p>A filter can be wrong in two ways: it can miss a spam, or lose a good message. The second is
much worse. Choose how sure a model must be before it says “spam”, and watch the ranking change.</p>
<div class="dial">{buttons}{panels}</div>
<dl class="quiet"><dt>Precision</dt><dd>Of the mail called spam, the share that was spam.</dd>
<dt>Recall</dt><dd>Of the spam, the share that was caught. F1 is the harmonic mean of the two.</dd>
<dt>False alarms</dt><dd>Of the good mail, the share that was lost.</dd>
<dt>Cost ratio</dt><dd>The cost of having no filter, divided by the cost of this one's mistakes.
Below 1, you are better off without it.</dd></dl>"""


def _panel(results: list[Result], threshold: float) -> str:
    weight = cost_of_a_loss(threshold)

    def cost(result: Result) -> float:
        confusion = result.confusion(threshold)
        return weight * confusion.good_lost + confusion.spam_missed

    ranked = sorted(results, key=cost)
    rows = []
    for result in ranked:
        measures = result.measures(threshold)
        cells = _cells(show_measure(name, measures[name]) for name in _IN_SCOREBOARD)
        best = ' class="best"' * (cost(result) == cost(ranked[0]))
        name = f"<th>{_name(result)}<small>{result.model.summary}</small></th>"
        rows.append(f"<tr{best}>{name}{cells}<td>{result.seconds:.1f}&nbsp;s</td></tr>")
    headings = "".join(f"<th>{HEADINGS[name]}</th>" for name in _IN_SCOREBOARD)
    return f"""<p class="quiet">At this threshold one lost good message costs as much as {weight:,.6g} missed
spam. The cheapest model comes first.</p>
<div class="card"><table class="ruled"><thead><tr><th>Model</th>{headings}<th>Time</th></tr></thead>
<tbody>{"".join(rows)}</tbody></table></div>
<div class="matrices">{"".join(_matrix(result, threshold) for result in ranked)}</div>"""


def _matrix(result: Result, threshold: float) -> str:
    kept, lost, missed, caught = result.confusion(threshold)

    def cell(number: int, name: str, wrong: bool = False) -> str:
        return f'<td class="{"wrong" if wrong and number else "right"}">{number:,}<small>{name}</small></td>'

    return f"""<div class="card"><h3>{_name(result)}</h3><table aria-label="Confusion matrix">
<tr>{cell(kept, "good kept")}{cell(lost, "good lost", wrong=True)}</tr>
<tr>{cell(missed, "spam missed", wrong=True)}{cell(caught, "spam caught")}</tr></table></div>"""


def _clouds(study: Study) -> str:
    differences = [(word.word, word.difference) for word in study.words if word.word.isalnum()]
    cards = []
    for (style, name), words, colours in zip(
        _CLASSES, strongest(differences, 80), _CLOUD_COLOURS, strict=True
    ):
        description = f"Word cloud of {name}: {', '.join(word for word, _ in words[:10])}"
        image = _image(word_cloud(dict(words), colours), description, "png")
        cards.append(f'<div class="card"><h3 class="{style}">Typical of {name}</h3>{image}</div>')
    return f"""<p>The larger a word, the more often it turns up in one class than in the other. Look for
words that only reveal where or when this mail was collected: a model will lean on those too.</p>
<div class="pair">{"".join(cards)}</div>"""


def _roc(study: Study) -> str:
    return f"""<p>Each ROC curve follows one model as its threshold slides from “never say spam” to
“always”. The best place is the top left corner: all spam caught and nothing lost. The left of the scale is
stretched, because that is where you would want your own filter.</p>
<div class="card">{_image(plots.roc_curves(study.results), "ROC curves")}</div>"""


def _bayes(study: Study) -> str:
    chart = plots.likelihoods(study.log_likelihoods, study.likelihood_labels)
    return f"""<div class="aside">
<div class="card">{_image(chart, "Naive Bayes's two log-likelihoods, with the decision boundary")}</div>
<div><p>Imagine two bags of words, one filled from spam and one from good mail. For each message, multinomial
naive Bayes asks how likely its words are to be drawn from each bag, allowing for how common each class
is.</p>
<p>Every dot is a test message, placed by the logarithms of the two answers. The likelier bag wins, so the
boundary is the diagonal. A dot on the wrong side of it is a mistake.</p>
<p>Each word makes a message less likely under both bags, so long messages drift to the bottom left. The
longest quarter are off the chart.</p></div></div>"""


def _predictors(study: Study) -> str:
    largest = max(abs(weight) for _, weight in study.predictors) or 1
    cards = []
    for (style, name), words in zip(_CLASSES, strongest(study.predictors, 15), strict=True):
        rows = "".join(
            f'<tr><td>{_mail(word, 24)}</td><td><div class="bar {style}" '
            f'style="width: {abs(weight) / largest:.0%}"></div></td><td>{weight:+.2f}</td></tr>'
            for word, weight in words
        )
        cards.append(
            f'<div class="card"><h3 class="{style}">Top predictors of {name}</h3>'
            f'<table class="bars">{rows}</table></div>'
        )
    return f"""<p>Logistic regression gives each word a weight, adds up the weights of the words in a message,
and says “spam” if the total is above zero. A weight of +0.7 doubles the odds. Measurements marked
“shape” are weighed per standard deviation.</p>
<div class="pair">{"".join(cards)}</div>"""


def _curves(study: Study) -> str:
    cards = "".join(
        f'<div class="card"><h3>{title}</h3>{_image(plots.error_curves(curves, across), title)}</div>'
        for title, curves, across in (
            ("Error against training size", study.by_training_size, "Messages learned"),
            ("Error against vocabulary size", study.by_vocabulary_size, "Words kept"),
        )
    )
    return f"""<p>A curve that is still falling at its right end would gain from more mail, or from more
words. One that has gone flat needs a better idea instead. Errors are counted at a threshold of 50%.</p>
<div class="pair">{cards}</div>"""


def _hardest(study: Study) -> str:
    fooled = np.sum([result.called_spam() != result.spam for result in study.results], axis=0)
    tested = study.results[0]
    rows = []
    for wanted, (style, name) in zip((True, False), _CLASSES, strict=True):
        order = np.argsort(-fooled, kind="stable")
        for at in order[(tested.spam[order] == wanted) & (fooled[order] > 1)][:4]:
            message = study.corpus.messages[tested.rows[at]]
            rows.append(
                f'<tr><td>{_mail(message.subject or "(no subject)")}</td><td class="{style}">{name}</td>'
                f"<td>{fooled[at]}&nbsp;of&nbsp;{len(study.results)}</td></tr>"
            )
    if not rows:
        return "<p>No test message fooled more than one model.</p>"
    return f"""<p>The test messages that most models got wrong. Would you have known from the subject? When
every model disagrees with a label, it is sometimes the label that is wrong.</p>
<div class="card"><table class="ruled"><thead><tr><th>Subject</th><th>Labelled</th><th>Models fooled</th></tr>
</thead><tbody>{"".join(rows)}</tbody></table></div>"""


def _name(result: Result) -> str:
    name = result.model.name
    return f'<span class="dot" style="background: {plots.COLOURS[name]}"></span>{name}'


def _cells(texts: Iterable[str]) -> str:
    return "".join(f"<td>{text}</td>" for text in texts)


def _mail(text: str, longest: int = 120) -> str:
    shown = "".join(character if character.isprintable() else " " for character in text[:longest])
    return f'<span class="mail">{escape(shown)}{"…" * (len(text) > longest)}</span>'


def _image(data: bytes, description: str, kind: str = "svg+xml") -> str:
    return f'<img alt="{escape(description)}" src="data:image/{kind};base64,{b64encode(data).decode()}">'
