"""The process that Thunderbird starts. It answers the add-on's requests in order."""

import time
from base64 import b64decode
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

from hamwise_plugin.clients import protocol
from hamwise_plugin.clients.banner import Banner, banner
from hamwise_plugin.clients.held import Held, HeldAccount
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.mailboxes.folder_names import choose_folders
from hamwise_plugin.mailboxes.mailbox import FETCH_BYTES
from hamwise_plugin.state.values import Folder, LeftAlone, Place
from hamwise_plugin.sync.arrivals import try_reading
from hamwise_plugin.sync.locks import Busy, holding
from hamwise_plugin.sync.observe import SAMPLE
from hamwise_trainer.database import plain_errors
from hamwise_trainer.errors import HamwiseError

Described = dict[str, Any]  # a message from the add-on: the fields of `Held`, with `raw` in base64

_BRAKED = "Hamwise has stopped moving spam to ask you something. Open Hamwise, or run 'hamwise status'."
_ORDERS = 200  # moves in one reply
_SEARCH_SECONDS = 60  # a moved message shows in its new folder only once Thunderbird has fetched that


def serve(home: Home, requests: BinaryIO, replies: BinaryIO) -> None:
    with Engine(home) as engine, ExitStack() as lock:
        host = Host(engine, lock)
        while (request := protocol.receive(requests)) is not None:
            replies.write(_reply(host, request))
            replies.flush()


def _reply(host: "Host", request: dict[str, Any]) -> bytes:
    name = str(request.pop("request", ""))
    if name.startswith("_") or name not in vars(Host):
        problem = "This add-on is from another version of Hamwise. Run 'hamwise thunderbird install'."
        return protocol.encode({"error": problem})
    try:
        with plain_errors(host.engine.home.state_path):
            reply = protocol.encode({"answer": getattr(host, name)(**request)})
        if len(reply) <= protocol.MAX_REPLY:
            return reply
        problem = "Hamwise's answer is too long for Thunderbird."
    except HamwiseError as error:
        problem = str(error)
    except Exception as error:  # one bad request must not end the filtering
        problem = f"Something unexpected stopped Hamwise ({type(error).__name__}: {error})."
    return protocol.encode({"error": problem[:1_000]})


class Host:
    """Each public method is a request, and its parameters are that request's fields."""

    def __init__(self, engine: Engine, lock: ExitStack) -> None:
        self.engine, self._lock = engine, lock
        self._missing_since: dict[int, float] = {}

    def limits(self) -> dict[str, int]:
        return {"bytes": FETCH_BYTES, "sample": SAMPLE}

    def folders(self, account: str, folders: list[dict[str, Any]]) -> dict[str, object]:
        held = HeldAccount(self.engine, account)
        ids = {folder["path"].lstrip("/"): folder["id"] for folder in folders}
        uses = {folder["path"].lstrip("/"): [f"\\{use}" for use in folder["uses"]] for folder in folders}
        inbox = next((name for name in uses if "\\inbox" in uses[name]), "")
        chosen = choose_folders(inbox, uses, held.junk_folder)
        roles = {str(role): ids.get(name) for role, name in chosen.items()}
        return {**roles, "unseen": held.unseen(), "learns": held.learns, "filters": held.filters}

    def explain(self, account: str, message: Described, asked: bool) -> Banner | None:
        explanation = self.engine.explain(b64decode(message["raw"]), account)
        return banner(explanation) if asked or explanation.verdict.label != "ham" else None

    def check(self, accounts: list[str]) -> dict[str, object]:
        """What the add-on should see to. It asks every few seconds."""
        held = {address: HeldAccount(self.engine, address) for address in accounts}
        braked = any(self.engine.state.accounts.standing(one.name).braked for one in held.values())
        return {
            "moving": [address for address, one in held.items() if one.has_work()],
            "problem": _BRAKED if braked else "",
        }

    def stale(self) -> bool:
        """Is the model due for retraining? Asking also loads it, ahead of the first banner."""
        return self.engine.filter.stale

    def refresh(self) -> None:
        with suppress(Busy), holding(self.engine.home, "", "refresh", lambda: False):
            self.engine.refresh()

    def sample(self, account: str, role: str, messages: list[Described]) -> list[int]:
        HeldAccount(self.engine, account).sample(role, [held for held in _read(messages) if held])
        return []

    def looked(self, account: str, roles: list[str], unread: list[str]) -> None:
        HeldAccount(self.engine, account).finish_look(roles, unread)

    def lock(self, account: str) -> bool:
        """Keep the app out of an account until `unlock`. False while the app is at work on it."""
        self.unlock()
        try:
            self._lock.enter_context(holding(self.engine.home, account, "pass", lambda: False))
        except Busy:
            return False
        return True

    def unlock(self) -> None:
        self._lock.close()

    def arrive(self, account: str, pop: bool, messages: list[Described]) -> list[int | None]:
        held_account, arrivals = HeldAccount(self.engine, account), _read(messages)
        with self.engine.state.transaction():
            self.engine.state.messages.prune()
            return [held_account.arrive(held, pop) if held else None for held in arrivals]

    def hold(self, account: str, places: dict[str, Place], messages: list[Described]) -> list[int | None]:
        """`places` names the folders that are Inbox and Junk."""
        held_account, chosen = HeldAccount(self.engine, account), _read(messages)
        with self.engine.state.transaction():
            return [
                held_account.hold(held, places.get(held.folder, "archive")) if held else None
                for held in chosen
            ]

    def correct(self, account: str, rows: list[int], spam: bool, move: bool) -> None:
        HeldAccount(self.engine, account).correct(rows, spam, move)

    def teach(self, spam: bool, messages: list[Described]) -> list[int]:
        for message in messages:
            self.engine.teach(b64decode(message["raw"]), spam)
        return []

    def undo(self) -> str:
        undone = self.engine.undo()
        # No subject is quoted, because some desktops read a notification as markup.
        messages = f"{len(undone):,} messages" if len(undone) > 1 else "one message"
        return f"Undone for {messages}: {undone[0].summary.lower()}."

    def moves(self, account: str) -> list[dict[str, object]]:
        return [order._asdict() for order in HeldAccount(self.engine, account).orders()[:_ORDERS]]

    def matches(self, row: int, message: Described) -> bool:
        (held,), record = _read([message]), self.engine.state.messages.get(row)
        return bool(held and record and held.message.fingerprint == record.fingerprint)

    def begin(self, account: str, row: int, target: Folder) -> bool:
        return HeldAccount(self.engine, account).begin(row, target)

    def settle(self, account: str, row: int, target: Folder) -> None:
        self._missing_since.pop(row, None)
        HeldAccount(self.engine, account).settle(row, target)

    def withdraw(self, account: str, row: int, why: LeftAlone) -> None:
        HeldAccount(self.engine, account).withdraw(row, why)

    def missing(self, account: str, row: int) -> None:
        now = time.monotonic()
        if now - self._missing_since.setdefault(row, now) >= _SEARCH_SECONDS:
            del self._missing_since[row]
            HeldAccount(self.engine, account).give_up(row)

    def moved(self, account: str, keys: list[str], source: Place, target: Place) -> None:
        HeldAccount(self.engine, account).note_move(keys, source, target)


def _read(messages: Sequence[Described]) -> list[Held | None]:
    """None for a message that cannot be read, which then stays where it is."""
    return [
        Held(message, one["key"], one["folder"], one["date"], one["size"], one["touched"])
        if (message := try_reading(b64decode(one["raw"]))[0])
        else None
        for one in messages
    ]
