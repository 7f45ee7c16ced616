"""A view's messages. All their ids are held; only the rows that come into sight are fetched."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Signal

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.theme import TONES
from hamwise_desktop.window.widgets.lines import Line, LineList
from hamwise_desktop.window.words import sender_name, short_time
from hamwise_plugin.engine import Engine
from hamwise_plugin.reason import VERDICT_NAMES, percent
from hamwise_plugin.review import lists
from hamwise_plugin.review.lists import Order, Row, View

_PAGE = 60
_MOST_HELD = 3000


def line_for(row: Row) -> Line:
    title, subject = sender_name(row.sender_name, row.sender), row.subject or "No subject"
    when = short_time(row.arrived_at)
    if (verdict := row.verdict) is None:
        return Line(title, subject, "warning" if row.problem else "mail", when=when, spoken="Not judged")
    tone = TONES[verdict.label]
    badge = "" if verdict.label == "ham" else percent(verdict.probability).replace("over ", ">")
    if row.user_label:
        badge = "You said so"
    return Line(title, subject, tone, tone, when, badge, spoken=VERDICT_NAMES[verdict.label])


class MessageList(LineList):
    loaded = Signal()
    chosen = Signal()  # the selection is different

    def __init__(self, session: Session, view: View, order: Order) -> None:
        super().__init__("Messages", self._line)
        self.setSelectionMode(LineList.SelectionMode.ExtendedSelection)
        self._session, self._view = session, view
        self.order, self.search = order, ""
        self.ids: list[int] = []
        self._rows: dict[int, Row] = {}
        self._fetching = self._loading = self._stale = self._restoring = False
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    def selected(self) -> list[int]:
        ranges = self.selectionModel().selection()
        return [id_ for part in ranges for id_ in self.ids[part.top() : part.bottom() + 1]]  # type: ignore[attr-defined]

    def step_past_selection(self) -> None:
        """Select the message after those selected, or failing that the one before."""
        ranges = list(self.selectionModel().selection())  # type: ignore[call-overload]
        after, before = max(part.bottom() for part in ranges) + 1, min(part.top() for part in ranges) - 1
        if after < len(self.ids) or before >= 0:
            self.choose(after if after < len(self.ids) else before)
        else:
            self.clearSelection()

    def reload(self) -> None:
        if self._loading:
            self._stale = True
            return
        self._loading, self._stale = True, False
        order, search, first = self.order, self.search, max(self.rowAt(0) - _PAGE // 4, 0)
        # What is being read never vanishes from under the reader, whose next key would hit another message.
        keep = selected[0] if len(selected := self.selected()) == 1 else None

        def load(engine: Engine) -> tuple[list[int], dict[int, Row]]:
            ids = lists.message_ids(engine.db, self._view, order, search, keep)
            return ids, lists.rows(engine.db, ids[first : first + _PAGE])

        self._session.queries.run(self, load, self._show, self._failed)

    def rearrange(self, order: Order, search: str) -> None:
        self.order, self.search = order, search
        self.scrollToTop()
        self.reload()

    def _failed(self, text: str) -> None:
        self._loading = self._fetching = False
        self._session.fail(text)

    def _show(self, found: tuple[list[int], dict[int, Row]]) -> None:
        self._loading = False
        ids, self._rows = found
        if ids != self.ids:
            selected = self.selected()
            current = self.ids[self.current] if self.current >= 0 else None
            self.ids = ids
            self._restoring = True
            self.reset_lines(len(ids))
            self._select(set(selected), current)
            self._restoring = False
            if len(self.selected()) != len(selected):
                self.chosen.emit()
        self.viewport().update()
        self.loaded.emit()
        if self._stale:
            self.reload()

    def _select(self, wanted: set[int], current: int | None) -> None:
        if not wanted:
            return
        selection = QItemSelection()
        for first, last in _runs(self.ids, wanted.__contains__):
            selection.select(self.lines.index(first, 0), self.lines.index(last, 0))
        flag = QItemSelectionModel.SelectionFlag
        self.setAutoScroll(False)
        if current is not None and current in self.ids:
            self.selectionModel().setCurrentIndex(self.lines.index(self.ids.index(current), 0), flag.NoUpdate)
        self.selectionModel().select(selection, flag.Select)
        self.setAutoScroll(True)

    def _selection_changed(self) -> None:
        if not self._restoring:
            self.chosen.emit()

    def _line(self, number: int) -> Line | None:
        if row := self._rows.get(self.ids[number]):
            return line_for(row)
        if not self._fetching:
            self._fetching = True
            page = self.ids[max(number - _PAGE // 3, 0) : number + _PAGE]
            self._session.queries.run(
                self, lambda engine: (page, lists.rows(engine.db, page)), self._fetched, self._failed
            )
        return None

    def _fetched(self, found: tuple[list[int], dict[int, Row]]) -> None:
        page, rows = found
        self._fetching = False
        if len(self._rows) > _MOST_HELD:
            self._rows.clear()
        self._rows.update(rows)
        if len(rows) < len(page):  # some were erased meanwhile
            self.reload()
        else:
            self.viewport().update()


def _runs(ids: list[int], chosen: Callable[[int], bool]) -> list[list[int]]:
    """The first and last position of each unbroken stretch of chosen ids."""
    runs: list[list[int]] = []
    for position, id_ in enumerate(ids):
        if chosen(id_):
            if runs and runs[-1][1] == position - 1:
                runs[-1][1] = position
            else:
                runs.append([position, position])
    return runs
