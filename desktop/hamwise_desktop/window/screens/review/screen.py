"""One list of mail with its reading pane."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu

from hamwise_desktop.window import icons
from hamwise_desktop.window.mail.correcting import answer_buttons, correct
from hamwise_desktop.window.mail.reader import Reader
from hamwise_desktop.window.mail.split import split
from hamwise_desktop.window.screens.review.message_list import MessageList
from hamwise_desktop.window.screens.review.views import ORDERS, VIEWS
from hamwise_desktop.window.screens.screen import Screen
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Label, bind, column, row
from hamwise_desktop.window.words import messages
from hamwise_plugin import rules
from hamwise_plugin.review.lists import Order, View

_TYPING_PAUSE_MS = 120


class ReviewScreen(Screen):
    def __init__(self, view: View, session: Session) -> None:
        self._view, self._wording = view, VIEWS[view]
        self.search = QLineEdit(placeholderText="Search sender or subject", clearButtonEnabled=True)
        self._magnifier = self.search.addAction(
            icons.icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition
        )
        super().__init__(session, self._wording.title)

        self.list = MessageList(session, view, self._wording.order)
        self.list.loaded.connect(self._loaded)
        self.list.chosen.connect(self._show_selection)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)

        self.not_spam, self.spam = answer_buttons(self._correct)
        self.not_spam.setToolTip("Teach Hamwise and keep it in your Inbox (N)")
        self.spam.setToolTip("Teach Hamwise and move it to Junk (S)")
        self.reader = Reader(session, self.not_spam, self.spam)

        self.search.setProperty("role", "search")
        self.search.setAccessibleName("Search")
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(lambda: self.list.rearrange(self.list.order, self.search.text()))
        self.search.textChanged.connect(lambda: self._typing.start())
        self.sort = Button("Sort", kind="quiet", icon="sort", icon_only=True)
        self.sort.setMenu(self._sort_menu())
        head = column(
            Label(self._wording.title, "title"),
            Label(self._wording.about, "caption", wrap=True),
            8,
            row(self.search, self.sort, spacing=4),
            spacing=2,
        )
        self.setLayout(split(head, self.list, self.reader))
        self.setFocusProxy(self.list)
        session.status_changed.connect(self._explain_emptiness)
        self._bind_keys()
        self.reader.show_nothing("mail", "Opening…", "")
        self._never_loaded = True

    def refresh(self) -> None:
        self.list.reload()
        if self.list.selected():
            self._show_selection()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._magnifier.setIcon(icons.icon("search", "muted"))
        super().changeEvent(event)

    def _bind_keys(self) -> None:
        bind(
            self,
            {
                "S": self.spam.click,
                "N": self.not_spam.click,
                "I": self.reader.details.click,
                "/": self.search.setFocus,
                QKeySequence.StandardKey.Find: self.search.setFocus,
                "Esc": self._leave_search,
            },
        )
        bind(self.search, {"Down": self.list.setFocus}, focused=True)
        self.search.returnPressed.connect(self.list.setFocus)

    def _leave_search(self) -> None:
        self.search.clear()
        self.list.setFocus()

    def _sort_menu(self) -> QMenu:
        menu = QMenu(self)
        group = QActionGroup(menu)
        for order, name in ORDERS.items():
            if order != "useful" or self._view == "unsure":
                action = group.addAction(menu.addAction(name, partial(self._sort_by, order)))
                action.setCheckable(True)
                action.setChecked(order == self.list.order)
        return menu

    def _sort_by(self, order: Order) -> None:
        self.list.rearrange(order, self.list.search)

    def _loaded(self) -> None:
        if self.list.ids and self._never_loaded:
            self._never_loaded = False
            self.list.choose(0)
        elif not self.list.selected():
            self._show_selection()

    def _explain_emptiness(self) -> None:
        if not self.list.ids:
            self._show_selection()

    def _show_selection(self) -> None:
        ids = self.list.selected()
        self.spam.setEnabled(bool(ids))
        self.not_spam.setEnabled(bool(ids))
        if len(ids) == 1:
            self.reader.open(ids[0])
        elif ids:
            self.reader.show_nothing(
                "copies", f"{messages(len(ids))} selected", "Mark them all at once, above."
            )
        else:
            self.reader.show_nothing(*self._why_nothing())

    def _why_nothing(self) -> tuple[str, str, str]:
        if self.list.ids:
            return (
                "mail",
                "No message selected",
                "Choose one to see why it looks like spam or like good mail.",
            )
        if self.list.search.strip():
            return "search", "No matches", "No sender or subject in this list has those words."
        if not self.session.has_accounts:
            return "mail", "No account yet", "Add one, and Hamwise filters its mail as it arrives."
        if any(status.condition in ("new", "learning") for status in self.session.statuses):
            return "refresh", "Learning from your mail", "This takes about a minute, and nothing is moved."
        return self._wording.icon, self._wording.empty_title, self._wording.empty_text

    def _correct(self, spam: bool) -> None:
        if not self.list.selected():
            return
        stays = self._view == ("junk" if spam else "inbox")
        move_on = self.list.setFocus if stays else self.list.step_past_selection
        correct(self, self.session, self.list.selected(), spam=spam, then=move_on)

    def _show_menu(self, point: QPoint) -> None:
        if not self.list.selected():
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Not spam\tN", self.not_spam.click)
        menu.addAction("Spam\tS", self.spam.click)
        opened = self.reader.opened.row
        if opened and opened.sender:
            menu.addSeparator()
            menu.addAction("Always allow this sender", partial(self._make_rule, opened.sender, False))
            menu.addAction("Always block this sender", partial(self._make_rule, opened.sender, True))
        menu.popup(self.list.viewport().mapToGlobal(point))

    def _make_rule(self, sender: str, block: bool) -> None:
        session = self.session
        add = rules.block if block else rules.allow
        session.change(
            lambda _: session.home.update_settings(lambda settings: add(settings, sender)),
            lambda _: session.say(
                f"New mail from {sender} is always {'spam' if block else 'allowed'}.",
                ("Settings", lambda: session.go("settings")),
            ),
        )
