"""What moved, when, why and by whom, with undo for one action or a whole day."""

from datetime import date
from itertools import groupby

from PySide6.QtGui import QShowEvent

from hamwise_desktop.window.mail.correcting import report_undone, undo
from hamwise_desktop.window.mail.reader import Reader
from hamwise_desktop.window.mail.split import split
from hamwise_desktop.window.screens.screen import Screen
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Label, column, confirm, panel
from hamwise_desktop.window.widgets.lines import Line, LineList
from hamwise_desktop.window.words import chance, clock, day_name
from hamwise_plugin.state.values import Actor, Entry

_AT_A_TIME = 500
_ACTORS: dict[Actor, tuple[str, str]] = {
    "hamwise": ("Hamwise", "shield"),
    "user": ("You", "person"),
    "other": ("Elsewhere", "computer"),
}


class ActivityScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Activity")
        self.items: list[Entry | date] = []  # a date heads its day's entries
        self._limit = _AT_A_TIME
        self.list = LineList("Activity", lambda number: _line(self.items[number]))
        self.list.selectionModel().currentChanged.connect(self._show_current)
        self._older = Button("Show older", self._show_older, kind="quiet")
        self._older.hide()
        body = panel(column(self.list, self._older, spacing=0))
        self.undo = Button("Undo", self._undo, icon="undo")
        self.undo_day = Button("Undo this day…", self._undo_day)
        self.reader = Reader(session, self.undo, self.undo_day)
        about = Label("Every move and correction, with undo.", "caption", wrap=True)
        self.setLayout(split(column(Label("Activity", "title"), about, spacing=2), body, self.reader))
        self.setFocusProxy(self.list)
        self._show_current()

    def refresh(self) -> None:
        limit = self._limit
        self.session.queries.run(self, lambda engine: engine.log(limit), self._show)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():  # coming from another screen, start at the newest
            self.list.choose(-1)
            self.list.scrollToTop()
        super().showEvent(event)

    @property
    def _current(self) -> Entry | date | None:
        return self.items[self.list.current] if self.list.current >= 0 else None

    def _show_older(self) -> None:
        self._limit *= 4
        self.refresh()

    def _show(self, entries: list[Entry]) -> None:
        before = _key(self._current) if self._current else None
        self.items = []
        for day, group in groupby(entries, _day):
            self.items += [day, *group]
        self.list.reset_lines(len(self.items))
        self._older.setVisible(len(entries) == self._limit)
        keys = [_key(item) for item in self.items]
        for number, key in enumerate(keys):
            if isinstance(key, date):
                self.list.setRowHeight(number, 32)
        self.list.setAutoScroll(False)
        self.list.choose(keys.index(before) if before in keys else 1)
        self.list.setAutoScroll(True)
        self._show_current()

    def _show_current(self) -> None:
        item = self._current
        self.undo.setEnabled(isinstance(item, Entry) and item.undoable)
        self.undo_day.setEnabled(item is not None and bool(self._undoable_on(_day(item))))
        if isinstance(item, Entry):
            self.reader.open(item.message, _story(item))
        elif item:
            self.reader.show_nothing(
                "activity", day_name(item), "Everything on this day can be undone at once."
            )
        else:
            self.reader.show_nothing(
                "activity", "Nothing has happened yet", "Moves and corrections will be listed here."
            )

    def _undoable_on(self, day: date) -> list[Entry]:
        return [
            item
            for item in self.items
            if isinstance(item, Entry) and item.undoable and item.actor != "other" and _day(item) == day
        ]

    def _undo(self) -> None:
        if isinstance(item := self._current, Entry):
            undo(self.session, item.action)

    def _undo_day(self) -> None:
        if (item := self._current) is None:
            return
        day, session = _day(item), self.session
        confirm(
            self,
            f"{day_name(day)}: undo everything?",
            "Messages go back to where they were, and Hamwise forgets that day's corrections. "
            "What you did in other mail programs stands.",
            "Undo the day",
            lambda: session.change(
                lambda engine: engine.undo_day(day), lambda done: report_undone(session, done)
            ),
        )


def _day(item: Entry | date) -> date:
    return item if isinstance(item, date) else date.fromtimestamp(item.at)


def _key(item: Entry | date) -> int | date:
    return item if isinstance(item, date) else item.id


def _line(item: Entry | date) -> Line:
    if isinstance(item, date):
        return Line(day_name(item))
    who, icon = _ACTORS[item.actor]
    tone = "unsure" if item.undone or item.kind == "undo" else "spam" if item.target == "junk" else "good"
    return Line(
        item.subject or "No subject",
        f"{who}: {item.summary[:1].lower()}{item.summary[1:]}",
        "undo" if item.kind == "undo" else icon,
        tone,
        clock(item.at),
        "Undone" if item.undone else "",
        faded=item.undone,
    )


def _story(entry: Entry) -> str:
    """The entry in full. The reading pane shows today's verdict, so this gives the one of the time."""
    who = {"hamwise": "by Hamwise", "user": "by you", "other": "in another mail program"}[entry.actor]
    why = entry.rule
    if not why and entry.score is not None:
        why = f"Its chance of spam was then {chance(entry.score)}."
    undone = "This has been undone." if entry.undone else ""
    return " ".join(filter(None, (f"{entry.summary} {who} at {clock(entry.at)}.", why, undone)))
