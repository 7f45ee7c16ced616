"""Teaching from an mbox, a Maildir or a folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Card, Dialog, Label, Note, column, panel, row
from hamwise_desktop.window.widgets.controls import Problem, Progress, choose_path
from hamwise_desktop.window.words import isolated, messages
from hamwise_plugin.engine import Engine
from hamwise_plugin.saved_mail import Survey, Teaching, survey


class TeachingCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(
            "Teach from saved mail",
            subtitle="Hamwise learns fastest from plenty of both kinds. Choose good mail or spam that you "
            "have kept apart: an mbox file, a Maildir, or a folder of messages.",
        )
        self._session = session
        self._stopping = False
        self._choices = panel(
            row(
                Button("Choose an mbox…", partial(self._choose, "file"), icon="mail"),
                Button("Choose a folder…", partial(self._choose, "folder"), icon="folder"),
                STRETCH,
            )
        )
        self._doing, self.bar = Label(role="muted"), Progress("Learning from saved mail")
        self._stop = Button("Stop", self._ask_to_stop)
        work = column(self._doing, self.bar, spacing=6)
        self._working = panel(row(work, self._stop, spacing=16, grow=work))
        self._problem, self._outcome = Problem(), Note()
        for part in (self._outcome, self._problem, self._choices, self._working):
            self.body.addWidget(part)
        self._set_working("")

    def offer(self, paths: Sequence[Path], found: Survey) -> None:
        """Ask which kind of mail this is."""
        if not self._working.isHidden():
            self._session.say("Hamwise is still learning. Try again when it has finished.")
            return
        where = f"“{isolated(paths[0].name)}”" if len(paths) == 1 else "these files"
        text = f"Hamwise found {messages(found.count)} in {where}, and takes your word for each of them."
        if found.in_junk:
            text += (
                f" Of these, {found.in_junk:,} are in a Junk folder: “Spam” teaches only those, "
                "and “Good mail” only the others."
            )
        if found.in_trash:
            text += f" It leaves out the {found.in_trash:,} in Trash, which may be of either kind."
        dialog = Dialog(self, "Is this good mail or spam?", Label(text, "muted", wrap=True), width=500)
        for name, tone in (("Good mail", "good"), ("Spam", "spam")):
            button = Button(name, dialog.accept, icon=tone, tone=tone)
            button.clicked.connect(partial(self._start, Teaching(paths, found, tone == "spam")))
            dialog.buttons.addWidget(button)
        dialog.open()

    def _choose(self, kind: Literal["file", "folder"]) -> None:
        def surveyed(path: Path, found: Survey) -> None:
            self._set_working("")
            self.offer([path], found)

        def look(path: Path) -> None:
            self._set_working("Looking for messages…")
            self._session.slow.run(self, lambda _: survey([path]), partial(surveyed, path), self._fail)

        choose_path(self, "Teach from saved mail", look, kind)

    def _start(self, teaching: Teaching, *_: object) -> None:
        self._stopping = False
        self._set_working("Learning…")
        self._stop.setEnabled(True)
        self._go_on(teaching, True)

    def _go_on(self, teaching: Teaching, more: bool) -> None:
        """A step at a time, so that other slow work gets its turn."""
        slow = self._session.slow
        if more and not self._stopping:
            self._doing.setText(f"Learning: {teaching.done:,} of {messages(teaching.total)}")
            self.bar.advance(teaching.done, teaching.total)
            slow.run(self, teaching.step, partial(self._go_on, teaching), self._fail)
        else:
            self._set_working("Bringing the lists up to date…")
            slow.run(self, Engine.refresh, lambda _: self._finish(teaching, stopped=more), self._fail)

    def _finish(self, teaching: Teaching, stopped: bool) -> None:
        self._set_working("")
        kind = "spam" if teaching.spam else "good mail"
        parts = (
            "Stopped." if stopped else "",
            f"Learned {messages(teaching.learned)} as {kind}.",
            f"Hamwise already knew {teaching.known:,}." if teaching.known else "",
        )
        self._outcome.set(" ".join(filter(None, parts)), icon="good")
        self._outcome.setVisible(bool(teaching.learned or teaching.known))
        if teaching.unreadable:
            self._problem.say(
                f"Passed over {teaching.unreadable:,} that could not be read. {teaching.problem}"
            )
        if not self.isVisible():
            self._session.say(self._outcome.label.text())
        self._session.refresh()

    def _ask_to_stop(self) -> None:
        self._stopping = True
        self._stop.setEnabled(False)

    def _fail(self, problem: str) -> None:
        self._set_working("")
        self._problem.say(problem)

    def _set_working(self, doing: str) -> None:
        self._doing.setText(doing)
        self.bar.advance(0, 0)
        self._stop.setEnabled(False)
        self._working.setVisible(bool(doing))
        self._choices.setVisible(not doing)
        self._outcome.hide()
        self._problem.hide()
