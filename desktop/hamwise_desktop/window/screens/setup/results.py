"""The last step: what the backtest found, and the good mail that it would have moved."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout

from hamwise_desktop.window.mail.correcting import answer_buttons, correct
from hamwise_desktop.window.screens.settings.login import AWAKE_NOTE, LOGIN_TITLE, LoginSwitch
from hamwise_desktop.window.screens.setup.step import Step
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.why import ExplanationView
from hamwise_desktop.window.widgets import (
    STRETCH,
    Button,
    Dialog,
    ElidedLabel,
    Label,
    Note,
    column,
    row,
    rule,
)
from hamwise_desktop.window.widgets.controls import described, link
from hamwise_desktop.window.widgets.figures import Figure, side_by_side
from hamwise_desktop.window.words import isolated, sender, sender_name
from hamwise_plugin.review import lists
from hamwise_plugin.review.backtest import Backtest, Mistake

_AT_ONCE = 5


class ResultsStep(Step):
    finished = Signal()

    def __init__(self, session: Session, address: str, result: Backtest) -> None:
        super().__init__(3, _title(result), _summary(result))
        self._session, self._address, self._mistakes = session, address, result.mistakes
        self.rows: dict[int, _MistakeRow] = {}
        if result.enough_good:
            self.body.addLayout(_figures(result))
        if result.mistakes:
            self._list_mistakes()
            self.submit = Button("Start moving spam", self._release, kind="primary")
            buttons = row(Button("Only flag for now", self.finished.emit), STRETCH, self.submit)
        else:
            text = "From now on, new spam moves to Junk. When Hamwise is unsure, mail stays in your Inbox."
            self.body.addWidget(Note(text, icon="shield"))
            self.submit = Button("Go to Inbox", self.finished.emit, kind="primary")
            buttons = row(STRETCH, self.submit)
        self.body.addWidget(rule())
        self.body.addLayout(described(LOGIN_TITLE, AWAKE_NOTE, LoginSwitch(session), icon="computer"))
        self.body.addSpacing(4)
        self.body.addLayout(buttons)
        self.setTabOrder(self.findChildren(LoginSwitch)[0], self.submit)
        # With mistakes to look at, a stray Enter must not start the moving.
        self.setFocusProxy(next(iter(self.rows.values())).read if self.rows else self.submit)

    def _list_mistakes(self) -> None:
        self._list = column(spacing=8)
        self._more = link("", self._show_more)
        text = "Some may really be spam. Until you have looked, Hamwise only flags."
        self.body.addLayout(described("Would you have wanted these?", text))
        self.body.addLayout(column(self._list, self._more))
        self._show_more()
        self._session.changed.connect(self._read_answers)

    def _show_more(self) -> None:
        for mistake in self._mistakes[len(self.rows) : len(self.rows) * 2 + _AT_ONCE]:
            self.rows[mistake.id] = _MistakeRow(self._session, mistake)
            self._list.addWidget(self.rows[mistake.id])
        left = len(self._mistakes) - len(self.rows)
        self._more.set(f"Show more ({left:,} left)")
        self._more.setVisible(bool(left))

    def _read_answers(self) -> None:
        def show(found: dict[int, lists.Row]) -> None:
            for number, one in found.items():
                self.rows[number].show_answer(one.user_label)

        ids = list(self.rows)
        self._session.queries.run(self, lambda engine: lists.rows(engine.db, ids), show)

    def _release(self) -> None:
        self._session.start_moving(self._address)
        self.finished.emit()


class _MistakeRow(QFrame):
    def __init__(self, session: Session, mistake: Mistake) -> None:
        super().__init__()
        self._session, self._mistake = session, mistake
        name, subject = sender_name(*sender(mistake.message)), mistake.message.subject[:200] or "No subject"
        self.setProperty("role", "card")
        self.setAccessibleName(f"{name}, {subject}")
        self.read = link("Read", self._read)
        self._answers = dict(zip(("ham", "spam"), answer_buttons(self._answer), strict=True))
        for button in self._answers.values():
            button.setCheckable(True)
        words = column(
            ElidedLabel(isolated(name), "strong"), ElidedLabel(isolated(subject), "muted"), spacing=1
        )
        self.setLayout(
            row(words, self.read, *self._answers.values(), spacing=6, margins=(14, 9, 10, 9), grow=words)
        )

    def show_answer(self, label: str | None) -> None:
        for name, button in self._answers.items():
            button.setChecked(name == label)

    def _answer(self, spam: bool) -> None:
        answer = "spam" if spam else "ham"
        correct(
            self.window(), self._session, [self._mistake.id], spam=spam, then=lambda: self.show_answer(answer)
        )

    def _read(self) -> None:
        view = ExplanationView()
        view.hint.hide()
        view.setMinimumHeight(440)
        note = Label("This is how it looked to Hamwise before it had learned from it.", "muted", wrap=True)
        Dialog(self, "Why it would have been moved", note, view, dismiss="Close", width=860).open()
        view.show_message(self._mistake.message, self._mistake.explanation)  # once shown, to start at its top


def _title(result: Backtest) -> str:
    if result.mistakes:
        return "Have a look before it starts"
    return "Hamwise is ready" if result.enough_good else "Too little mail to tell yet"


def _summary(result: Backtest) -> str:
    count = len(result.mistakes)
    moved = f"moved {f'{count:,}' if count else 'no'} good message{'' if count == 1 else 's'}"
    tested = "In a test on recent mail that it had not seen, it would have"
    if result.enough_good and result.enough_spam:
        return f"{tested} caught {result.caught:,} of {result.spam:,} spam and {moved}."
    if result.enough_good:
        return f"{tested} {moved}. There is too little spam in Junk to tell how much it will catch."
    if count:
        return f"There is too little mail here to tell how well Hamwise will do, but it would have {moved}."
    return (
        "There is not enough mail here for a fair test. Hamwise starts from what it knows of spam in "
        "general, and learns each time you choose “Spam” or “Not spam”."
    )


def _figures(result: Backtest) -> QHBoxLayout:
    count = len(result.mistakes)
    figures = [Figure(f"{count:,} of {result.good:,}", "good messages moved", "spam" if count else "good")]
    if result.enough_spam:
        figures.insert(0, Figure(f"{result.caught:,} of {result.spam:,}", "spam messages caught"))
    return side_by_side(*figures)
