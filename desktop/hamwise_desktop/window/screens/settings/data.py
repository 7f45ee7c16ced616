"""Backing up, restoring and erasing what Hamwise holds."""

from datetime import date
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Card, Dialog, Label, confirm, rule
from hamwise_desktop.window.widgets.controls import choose_path, described
from hamwise_plugin.engine import Engine
from hamwise_plugin.settings import Account

if TYPE_CHECKING:
    from hamwise_plugin.safekeeping.restore import Restored

_BACKUPS = "Hamwise backups (*.zip)"
_BACKUP = (
    "Your settings and all that was learned, in one file. It holds text from your mail, but no passwords."
)
_ERASE = "Remove your accounts, their sign-ins and all that was learned. Your mail is not touched."


class DataCard(Card):
    """What does the work is slow to import, so it is imported where it is used, off the window's thread."""

    _command_found = Signal(object, object)

    def __init__(self, session: Session) -> None:
        self._session = session
        back_up = Button("Back up…", self._ask_where, icon="download")
        restore = Button("Restore…", self._ask_which, icon="upload")
        erase = Button("Erase everything…", self._ask_erase, kind="danger")
        super().__init__(
            "Your data",
            described("Backup", _BACKUP, back_up, restore),
            rule(),
            described("Start afresh", _ERASE, erase),
        )
        for button in (back_up, restore, erase):
            button.setEnabled(not session.demo)
        self._command_found.connect(self._ask_about_command)

    def _ask_where(self) -> None:
        choose_path(
            self, "Save a backup", self._back_up, "save", name=f"hamwise-{date.today()}.zip", only=_BACKUPS
        )

    def _back_up(self, path: Path) -> None:
        def work(engine: Engine) -> Path:
            from hamwise_plugin.safekeeping import make_backup

            return make_backup(engine.home, path)

        session = self._session
        session.say("Backing up…")
        session.slow.run(self, work, lambda saved: session.say(f"Saved a backup as {saved}."))

    def _ask_which(self) -> None:
        def ask(path: Path) -> None:
            text = (
                f"Your settings and all that Hamwise has learned will be replaced by those in {path.name}. "
                "A copy of the present ones is kept, and your mail is not touched."
            )
            confirm(self, "Restore this backup?", text, "Restore", lambda: self._restore(path))

        choose_path(self, "Choose a backup", ask, only=f"{_BACKUPS};;All files (*)")

    def _restore(self, path: Path) -> None:
        def may_run(account: Account) -> bool:
            answers: SimpleQueue[bool] = SimpleQueue()
            self._command_found.emit(account, answers)
            return answers.get()

        def work() -> "Restored":
            from hamwise_plugin.safekeeping import restore_backup

            return restore_backup(session.home, path, may_run)

        def restored(result: "Restored") -> None:
            session.say("Restored the backup.")
            if result.notes:
                notes = (Label(note, "muted", wrap=True) for note in result.notes)
                Dialog(self, "The backup is restored", *notes, dismiss="Done", width=560).open()

        session = self._session
        session.say("Restoring…")
        session.with_files_closed(work, restored)

    def _ask_about_command(self, account: Account, answers: SimpleQueue[bool]) -> None:
        text = (
            f"The backup gets the password of {account.address} by running this command on your computer. "
            f"Keep it only if you wrote it.\n\n{account.password_command!r}"
        )
        dialog = confirm(self, "Keep this command?", text, "Keep it", lambda: None, danger=True)
        dialog.dismiss.set("Leave it out")
        dialog.finished.connect(lambda result: answers.put(bool(result)))

    def _ask_erase(self) -> None:
        text = (
            "Hamwise will forget your accounts, their sign-ins, your settings and all that it has learned. "
            "This cannot be undone. Your mail stays where it is."
        )
        confirm(self, "Erase everything?", text, "Erase everything", self._erase, danger=True)

    def _erase(self) -> None:
        def work() -> None:
            from hamwise_plugin.login_item import start_at_login
            from hamwise_plugin.safekeeping import erase_everything

            erase_everything(session.home, session.secrets)
            start_at_login(session.home, False)

        def erased(_: None) -> None:
            session.say("Everything is erased. Your mail was not touched.")
            session.go("add_account")

        session = self._session
        session.say("Erasing…")
        session.with_files_closed(work, erased)
