"""Bringing the records in line with Inbox and Junk.

A message is recognised in a new folder by its fingerprint. Every step is committed with the bookmark
that says how far it got, so a pass that is cut short anywhere is simply continued by the next.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from hamwise_plugin.mailboxes.mailbox import DELETED, Refused, Stamp
from hamwise_plugin.state.accounts import Bookmark
from hamwise_plugin.state.messages import Record
from hamwise_plugin.state.values import OPPOSITE, Folder, LeftAlone
from hamwise_plugin.sync.arrivals import FETCH_BATCH, Arrival, read_arrivals, withheld
from hamwise_plugin.sync.corrections import notice_move
from hamwise_plugin.sync.origins import Origins
from hamwise_plugin.sync.stepping import step_through
from hamwise_plugin.sync.twins import Twins, alike
from hamwise_plugin.sync.visit import Visit
from hamwise_trainer.verdict import Label

SAMPLE = 1_000  # the newest messages of a folder that are read at first sight
_RESAMPLE = 5_000  # and at most, after it is renumbered


@dataclass(slots=True)
class _View:
    folder: Folder
    bookmark: Bookmark
    unread: list[int]  # UIDs that Hamwise has not read
    next_uid: int
    dates_kept: bool | None = None  # through a renumbering, as far as recognised messages tell


class Observer:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._state, self._account = visit, visit.engine.state, visit.account
        self._messages, self._journal = self._state.messages, self._state.journal
        self._standing = self._state.accounts.standing(visit.account)
        self._missing: set[int] = set()  # ids of records that are not where they were, or not found there yet
        self._views: dict[Folder, _View] = {}
        self._origins = Origins(self._state, visit.account, self._standing)
        self._twins = Twins(self._state, visit.account, self._standing.paired_to)
        self.blind = False  # Junk could not be read, so no move could be checked

    def look(self) -> int:
        """List both folders, and return how many messages there are to read."""
        try:
            self._look("junk")
        except Refused as refusal:
            self._visit.note(refusal)
            self.blind = True
        self._look("inbox")
        return sum(len(view.unread) for view in self._views.values())

    def read(self) -> list[Record]:
        """Read what is new, and account for what is missing. Returns the messages that left both folders."""
        for view in sorted(self._views.values(), key=lambda view: not view.bookmark.renumbered):
            self._read(view)
        with self._state.transaction():
            left = [record for record in self._messages.with_ids(self._missing) if not self._trace(record)]
            if not self.blind:
                self._call_off_unsent()
            last = self._state.db.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()[0]
            self._state.accounts.update(self._account, paired_to=last)
        self._visit.report.changed |= bool(self._missing)
        return left

    def _look(self, folder: Folder) -> None:
        name = self._visit.folders.get(folder)
        bookmark = self._state.accounts.bookmark(self._account, folder)
        known = self._messages.uids(self._account, folder)
        listing = None
        if name and bookmark and bookmark.name == name:
            start = min(known, default=bookmark.next_uid)
            listing = self._visit.mailbox.listing(name, start)
        same = bool(bookmark and listing and listing.validity == bookmark.validity)
        if not same:
            listing = self._visit.mailbox.listing(name) if name else None
            if name and listing:
                sample = listing.uids[-min(SAMPLE + len(known), _RESAMPLE) :]
                renumbered = bool(bookmark and bookmark.name == name)
                start = min(sample, default=listing.next_uid)
                bookmark = Bookmark(name, listing.validity, listing.next_uid, start, renumbered)
        present = set(listing.uids) if listing and same else set()
        if name and same and (absent := sorted(known.keys() - present)):  # one bad reply must not lose them
            stamps = self._visit.mailbox.stamps(name, absent)
            present.update(uid for uid, stamp in stamps.items() if DELETED not in stamp.flags)
        vanished = self._messages.with_ids(known[uid] for uid in known.keys() - present)
        if vanished or not same:
            with self._state.transaction():
                self._state.accounts.set_bookmark(self._account, folder, bookmark if listing else None)
                for record in vanished:
                    if not (record.sending and same):  # whose UID may yet be needed to finish the move
                        self._messages.update(record.id, uid=None)
        expected = self._messages.select("account = ? AND place = ? AND uid IS NULL", self._account, folder)
        self._missing.update(record.id for record in (*vanished, *expected))
        if bookmark and listing:
            unread = [uid for uid in listing.uids if uid >= bookmark.next_uid]
            self._views[folder] = _View(folder, bookmark, unread, listing.next_uid)
            self._origins.arrived[folder] = len(unread)
            if same and bookmark.next_uid >= bookmark.first_new:
                self._origins.unmet[folder] = listing.next_uid - bookmark.next_uid - len(unread)

    def _read(self, view: _View) -> None:
        for arrivals, bookmark in step_through(
            self._visit,
            view.folder,
            view.bookmark,
            view.unread,
            FETCH_BATCH,
            partial(read_arrivals, self._visit.mailbox, view.bookmark.name),
            lambda uid: [withheld(uid, self._state.clock())],
        ):
            self._take(view, arrivals, bookmark)
        if view.next_uid > view.bookmark.next_uid:
            self._take(view, [], view.bookmark._replace(next_uid=view.next_uid, strikes=0))

    def _take(self, view: _View, arrivals: Sequence[Arrival], bookmark: Bookmark) -> None:
        # The server is asked before the transaction, so that a kill in between repeats a harmless request.
        found = self._recognise(view.folder, arrivals)
        if not self._visit.dry_run:
            self._tidy(view, found)
        view.bookmark = bookmark
        with self._state.transaction():
            for arrival in arrivals:
                if record := found.get(arrival.uid):
                    self._adopt(view, record, arrival)
                else:
                    self._add(view, arrival)
            self._state.accounts.set_bookmark(self._account, view.folder, view.bookmark)
        self._visit.report.changed |= bool(arrivals)

    def _recognise(self, folder: Folder, arrivals: Sequence[Arrival]) -> dict[int, Record]:
        """The record, if any, that each arrival was expected for. Identical copies are taken one each."""
        found: dict[int, Record] = {}
        taken: set[int] = set()
        copies: dict[str, list[Record]] = {}
        for arrival in arrivals:
            fingerprint = arrival.message.fingerprint
            if fingerprint not in copies:
                copies[fingerprint] = self._messages.copies(self._account, fingerprint)
            claims = [
                (rank, not alike(record, arrival.stamp), record.id, record)
                for record in copies[fingerprint]
                if record.id not in taken and (rank := self._claim(record, folder, arrival.stamp))
            ]
            if claims:
                found[arrival.uid] = min(claims)[-1]
                taken.add(found[arrival.uid].id)
        return found

    def _claim(self, record: Record, folder: Folder, stamp: Stamp) -> int:
        """The lower, the better the record explains an arrival. 0 if it does not."""
        if record.place == folder and record.uid is None:
            return 1
        if record.sending == folder and record.id in self._missing:
            return 2
        if record.sending == folder and self._visit.mailbox.moves_by_copy and record.size == stamp.size:
            return 3
        return 4 if record.place in ("gone", "archive") and alike(record, stamp) else 0

    def _tidy(self, view: _View, found: dict[int, Record]) -> None:
        """Finish moves that stopped after the copy, and give back labels that Junk took away."""
        mailbox = self._visit.mailbox
        source = self._visit.folders.get(OPPOSITE[view.folder])
        originals = [record.uid for record in found.values() if record.sending == view.folder and record.uid]
        if source and originals and mailbox.moves_by_copy:
            mailbox.finish_move(source, originals)
        for uid, record in found.items():
            if view.folder == "inbox" and record.gmail_labels:
                with suppress(Refused):
                    mailbox.add_labels(view.bookmark.name, uid, json.loads(record.gmail_labels))

    def _adopt(self, view: _View, record: Record, arrival: Arrival) -> None:
        self._missing.discard(record.id)
        if record.sending == view.folder:
            self._journal.settle(record.id, view.folder)
        elif record.place != view.folder:
            self._messages.update(record.id, place=record.last_folder, placed_at=self._state.clock())
            self._moved(record.id, view.folder, arrival.stamp.touched)
            if not arrival.problem:
                self._messages.keep_content(record.id, arrival.message)
        else:
            view.dates_kept = view.dates_kept is not False and alike(record, arrival.stamp)
            if record.undecided and arrival.uid >= view.bookmark.first_new:  # it left and was brought back
                self._messages.update(record.id, left_alone=record.left_alone or "moved_in")
        stamp = arrival.stamp
        self._messages.update(record.id, uid=arrival.uid, arrived_at=stamp.arrived_at, size=stamp.size)
        if view.folder == "inbox" and record.gmail_labels:
            self._messages.update(record.id, gmail_labels=None)

    def _add(self, view: _View, arrival: Arrival) -> None:
        stamp, bookmark = arrival.stamp, view.bookmark
        new = arrival.uid >= bookmark.first_new or bool(
            bookmark.renumbered
            and view.dates_kept
            and stamp.arrived_at >= int(self._standing.checked_at or 0)
        )
        twins = self._twins.opposite(arrival.message.fingerprint, view.folder)
        origin = self._origins.of(view.folder, stamp) if new else "delivered"
        if twins:  # if one of them was moved here, it is traced once both folders have been read
            copied = any(self._twins.is_copy(arrival, twin, self._visit.prompt) for twin in twins)
            origin = "doubtful" if copied or origin != "delivered" else origin
        why: LeftAlone | None = None
        if stamp.touched:
            why = "touched"
        elif new and view.folder == "inbox" and stamp.marked_good:
            why = "good"
        elif origin != "delivered":
            why = "moved_in"
        weak: Label | None = None
        if new or not bookmark.renumbered:
            weak = "spam" if view.folder == "junk" else None if new else "ham"
        message_id = self._messages.add(
            self._account,
            arrival.message,
            view.folder,
            arrived_at=stamp.arrived_at,
            size=stamp.size,
            new=new,
            uid=arrival.uid,
            weak_label=weak,
            left_alone=why,
            problem=arrival.problem,
        )
        self._visit.report.unreadable += bool(arrival.problem)
        if origin == "crossed":
            source = OPPOSITE[view.folder]
            self._messages.update(message_id, place=source, last_folder=source, weak_label=None)
            self._moved(message_id, view.folder, touched=True)
            self._messages.update(message_id, uid=arrival.uid)

    def _trace(self, record: Record) -> bool:
        """Look for a missing message among those just added to the other folder. Was it found?"""
        was_in = record.sending or record.last_folder
        if record.sending:  # it left as asked, and has left again
            self._journal.settle(record.id, record.sending)
        if not (twin := self._twins.successor(record, was_in)):
            self._journal.drop(record.id)
            self._messages.update(
                record.id, place="gone", uid=None, undecided=False, placed_at=self._state.clock()
            )
            return False
        if message := self._messages.content(twin.id):  # its own may have been pruned
            self._messages.keep_content(record.id, message)
        self._messages.delete(twin.id)
        self._moved(record.id, twin.last_folder, twin.left_alone == "touched")
        self._messages.update(record.id, uid=twin.uid, arrived_at=twin.arrived_at, size=twin.size)
        return True

    def _moved(self, message_id: int, folder: Folder, touched: bool) -> None:
        record = self._messages.get(message_id)
        if record and record.place != folder:
            self._visit.report.corrections += notice_move(self._visit.engine, record, folder, touched)

    def _call_off_unsent(self) -> None:
        """A message that is still where it was, with no copy, was not moved."""
        for record in self._messages.wanted(self._account):
            if record.sending:
                self._journal.settle(record.id, record.last_folder)
            if self._journal.is_automatic(record.id):
                self._journal.withdraw(record.id)
