"""The explanation: tints on the right words, a chart that adds up, and mail that stays text."""

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QDialog, QLabel

from hamwise_desktop.window import theme
from hamwise_desktop.window.why import ExplanationView
from hamwise_desktop.window.why.text import WORD
from hamwise_desktop.window.widgets import Button
from hamwise_trainer import SpamFilter
from hamwise_trainer.reading import read_message
from hamwise_trainer.verdict import Clue, Explanation, Verdict


@pytest.fixture
def view(styled_app, qtbot):
    qtbot.addWidget(view := ExplanationView())
    view.resize(800, 600)
    view.show()
    return view


def show(view, subject, body, kind="plain", **weights):
    message = read_message(f"Subject: {subject}\nContent-Type: text/{kind}; charset=utf-8\n\n{body}".encode())
    clues = [
        Clue(word, weight, ((at := message.text.index(word), at + len(word)),))
        for word, weight in weights.items()
    ]
    view.show_message(
        message, Explanation(Verdict("spam", sum(weights.values())), message.text, tuple(clues))
    )


def tinted(view):
    found, block = {}, view.text.document().begin()
    while block.isValid():
        for part in block.textFormats():
            if part.format.stringProperty(WORD):
                units = block.text().encode("utf-16-le")[2 * part.start : 2 * (part.start + part.length)]
                found[units.decode("utf-16-le")] = QTextCharFormat(part.format)
        block = block.next()
    return found


@pytest.mark.parametrize("word", ["prize", "جائزة", "פרס", "中奖"])
def test_tints_stay_on_their_words_after_emoji(view, word):
    show(view, "🎉🎉 Claim 🎉", f"👨‍👩‍👧 𝐁𝐈𝐆 🎁 {word} for lunch", Claim=2.0, **{word: 3.0}, lunch=-1.0)

    assert set(tinted(view)) == {"Claim", word, "lunch"}


def test_tints_show_weight_and_have_a_second_cue(view):
    show(view, "Hello", "prize offer lunch", prize=3.0, offer=1.0, lunch=-1.0)

    marks = tinted(view)
    assert marks["prize"].background().color().alpha() > marks["offer"].background().color().alpha()
    assert marks["prize"].underlineStyle() == QTextCharFormat.UnderlineStyle.WaveUnderline
    assert marks["lunch"].underlineStyle() == QTextCharFormat.UnderlineStyle.DotLine


def test_a_right_to_left_paragraph_starts_at_the_right(view):
    show(view, "Hello", "مرحبا بالعالم\n\nHello again")

    def x(text):
        cursor = view.text.document().find(text)
        cursor.setPosition(cursor.selectionStart())
        return view.text.cursorRect(cursor).x()

    assert x("Hello again") < view.text.width() / 2 < x("مرحبا")


def test_a_word_is_chosen_by_click_or_by_key_in_the_chart(view, qtbot):
    show(view, "Hello", "🎁 a wonderful prize", wonderful=3.0)
    cursor = view.text.document().find("wond")
    cursor.movePosition(QTextCursor.MoveOperation.NoMove)
    point = view.text.cursorRect(cursor).center()

    with qtbot.waitSignal(view.word_chosen) as clicked:
        qtbot.mouseClick(view.text.viewport(), Qt.MouseButton.LeftButton, pos=point)
    with qtbot.assertNotEmitted(view.word_chosen):
        qtbot.mouseClick(view.text.viewport(), Qt.MouseButton.LeftButton, pos=point + QPoint(0, 200))
    view.chart.setCurrentRow(1)
    with qtbot.waitSignal(view.word_chosen) as pressed:
        qtbot.keyClick(view.chart, Qt.Key.Key_Return)

    assert clicked.args == pressed.args == ["wonderful"]


def test_the_chart_runs_unbroken_from_the_prior_to_the_verdict(view):
    message = read_message(
        b"Subject: You have won\n\nClaim the prize of your dreams today, dear friend, at our casino."
    )
    with SpamFilter.open(":memory:") as spam_filter:
        explanation = spam_filter.explain(message)
    view.show_message(message, explanation)

    steps = view.chart.steps
    assert len(steps) > 5
    assert [step.start for step in steps[1:]] == pytest.approx([step.end for step in steps[:-1]], abs=1e-4)
    assert steps[-1].end == explanation.verdict.score


def test_markup_in_mail_is_shown_as_text_and_loads_nothing(view, tmp_path):
    image = f'<img src="{tmp_path}/secret.png">'
    show(view, f"<b>Hi</b> {image}", f"<h1>Body</h1> {image}", **{image: 3.0})

    assert view.text.toPlainText().count(image) == 2
    assert "<img" not in view.text.toHtml()
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in view.findChildren(QLabel))
    assert "<img" not in tinted(view)[image].toolTip() + view.chart.item(1).toolTip()


def test_a_low_chart_names_fewer_clues_and_keeps_the_verdict_in_sight(view, qtbot):
    words = [f"word{letter}" for letter in "abcdefghijkl"]
    show(view, "Hello", " ".join(words), **dict.fromkeys(words, 1.0))
    chart = view.chart
    view.resize(700, 900)
    qtbot.waitUntil(lambda: chart.count() == 11)

    view.resize(700, 480)

    qtbot.waitUntil(lambda: chart.count() < 11 and not chart.verticalScrollBar().maximum())
    assert chart.steps[-2].end - chart.steps[0].end == pytest.approx(len(words))


def test_an_empty_message_says_so(view):
    show(view, "Hello", "")
    assert "no text" in view.text.toPlainText()


def test_a_name_cannot_disguise_itself_by_turning_text_round(view):
    raw = "From: Bank \u2069\u202e <a@thief.test>\nContent-Type: application/pdf; name=bill\u202efdp.exe\n\nx"
    message = read_message(raw.encode())
    view.show_message(message, Explanation(Verdict("ham", 0), message.text, ()))

    assert "billfdp.exe" in view.text.toPlainText()
    assert "\u202e" not in view.text.toPlainText()


@pytest.fixture
def opened(monkeypatch):
    urls = []
    monkeypatch.setattr(QDesktopServices, "openUrl", urls.append)
    return urls


def follow(view, url):
    show(view, "Bank", f'<p><a href="{url}">https://bank.example</a></p>', "html")
    view.text.anchorClicked.emit(QUrl("link:0"))
    dialog = view.findChild(QDialog)
    return dialog, {button.text(): button for button in dialog.findChildren(Button)}


def test_a_link_shows_its_real_site_and_opens_only_on_confirmation(view, opened):
    dialog, buttons = follow(view, "https://bank.example@thief.test/login")

    assert "→  thief.test" in view.text.toPlainText()
    assert dialog.accessibleName() == "Open thief.test in your browser?"
    assert opened == []
    buttons["Open link"].click()
    assert [url.host() for url in opened] == ["thief.test"]


def test_a_site_in_lookalike_letters_is_spelled_out(view):
    dialog, _ = follow(view, "https://bаnk.example/")

    assert "xn--" in dialog.accessibleName()


@pytest.mark.parametrize("url", ["file:///etc/passwd", "ftp://files.test/x", "smb://files.test/share"])
def test_only_websites_can_be_opened(view, opened, url):
    from hamwise_desktop.window.why.links import ask_to_open
    from hamwise_trainer.reading.message import Link

    ask_to_open(view, Link(url, "here"))

    assert [button.text() for button in view.findChild(QDialog).findChildren(Button)] == ["Close"]
    assert opened == []


def test_the_text_follows_a_change_of_theme(view, styled_app):
    show(view, "Hello", "prize", prize=3.0)
    try:
        theme.apply_theme(styled_app, theme.DARK)
        assert tinted(view)["prize"].foreground().color().name() == theme.DARK.text
    finally:
        theme.apply_theme(styled_app, theme.LIGHT)


def contrast(one, other):
    def luminance(name):
        parts = [int(name[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    low, high = sorted(map(luminance, (one, other)))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("colors", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(colors):
    grounds = ("sidebar", "canvas", "surface", "selected", "hover", "spam_soft", "good_soft", "unsure_soft")
    pairs = [(ink, ground) for ink in ("text", "muted", "spam", "good", "unsure") for ground in grounds]
    pairs += [("on_accent", "accent"), ("on_toast", "toast"), ("danger", "control")]

    assert [pair for pair in pairs if contrast(*(getattr(colors, name) for name in pair)) < 4.5] == []
