"""The third step: the account's first pass, then the backtest."""

from PySide6.QtCore import Signal

from hamwise_desktop.window.screens.setup.step import Step
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Icon, Label, Note, column, restyle, row
from hamwise_desktop.window.widgets.controls import Problem, Progress
from hamwise_plugin.engine import Engine
from hamwise_plugin.state.values import CONDITIONS

_TASKS = ("Reading recent mail in your Inbox, Junk and Sent", "Testing itself on mail it has not seen")
_READING_SHARE = 85  # of the bar, in percent


class LearningStep(Step):
    tested = Signal(object)  # a Backtest

    def __init__(self, session: Session, address: str) -> None:
        super().__init__(
            2,
            "Learning from your mail",
            "Hamwise is finding out what your good mail and your spam look like.",
        )
        self._session, self._address = session, address
        self._testing = False
        self.bar, self._share = Progress("Learning from your mail"), Label(role="caption")
        self._tasks = [(Icon("refresh"), Label(task)) for task in _TASKS]
        self._problem, self._again = Problem(), Button("Try again", self._test)
        self.body.addLayout(column(self.bar, row(Label(address, "caption"), STRETCH, self._share)))
        self.body.addLayout(column(*(row(*task, STRETCH, spacing=10) for task in self._tasks), spacing=12))
        self.body.addWidget(self._problem)
        self.body.addLayout(row(STRETCH, self._again))
        self.body.addWidget(
            Note("Nothing is moved, changed or marked as read while it learns.", icon="shield")
        )
        self._again.hide()
        self._mark(0)
        session.status_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        status = next((one for one in self._session.statuses if one.account == self._address), None)
        if self._testing or not status:
            return
        if status.ready:
            self._test()
        elif status.problem:  # the notice above every screen gives the cause and the remedy
            self._problem.say(f"{CONDITIONS[status.condition]}. Learning goes on when this is mended.")
        else:
            self._problem.hide()
            done, total = self._session.progress.get(self._address, (0, 0))
            if total:
                self._advance(_READING_SHARE * done // total)

    def _test(self) -> None:
        def work(engine: Engine) -> object:
            from hamwise_plugin.review.backtest import backtest

            return backtest(engine, address, progress)

        def failed(problem: str) -> None:
            self._problem.say(problem)
            self._again.show()

        address = self._address
        progress = self._session.slow.progress(
            self, lambda done, total: self._advance(_READING_SHARE + (100 - _READING_SHARE) * done // total)
        )
        self._testing = True
        self._problem.hide()
        self._again.hide()
        self._mark(1)
        self._session.slow.run(self, work, self.tested.emit, failed)

    def _advance(self, percent: int) -> None:
        percent = max(percent, self.bar.value())  # a pass finds more to do as it goes
        self.bar.advance(percent, 100)
        self._share.setText(f"{percent}%")

    def _mark(self, current: int) -> None:
        for number, (icon, label) in enumerate(self._tasks):
            done, waiting = number < current, number > current
            icon.set(*(("good", "ok") if done else ("activity", "muted") if waiting else ("refresh", "good")))
            restyle(label, role="muted" if waiting else "body")
