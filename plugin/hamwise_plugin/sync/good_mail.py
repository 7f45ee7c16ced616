"""Signs that mail is wanted: what the user sends, archives, stars, answers and keeps."""

from collections.abc import Sequence
from email.utils import parseaddr
from functools import partial

from hamwise_plugin.mailboxes.mailbox import ANSWERED, Listing, Role
from hamwise_plugin.state.accounts import Bookmark
from hamwise_plugin.state.messages import DAY, Record
from hamwise_plugin.state.people import SENT_HEADERS, replies_to
from hamwise_plugin.sync.arrivals import FETCH_BATCH, read_arrivals, try_reading
from hamwise_plugin.sync.scoring import contents
from hamwise_plugin.sync.stepping import step_through
from hamwise_plugin.sync.visit import Visit, batches

ARCHIVE_SAMPLE = 500
KEPT_SECONDS = 3 * DAY  # a weekend away is not enough
_SENT_BATCH = 1_000
_RECENT = 1_000
_UNLABELLED = "account = ? AND place = 'inbox' AND weak_label IS NULL AND user_label IS NULL"


def read_sent(visit: Visit) -> None:
    """Note the recipients and threads of all that is new in Sent."""
    state, name = visit.engine.state, visit.folders.get("sent")
    if not name:
        return
    earlier = state.accounts.bookmark(visit.account, "sent")
    listing = visit.mailbox.listing(name, earlier.next_uid if earlier else 1)
    start = _bookmark(visit, "sent", listing)
    if earlier and start != earlier:
        listing = visit.mailbox.listing(name)
    visit.meter.total += len(listing.uids)
    read = partial(visit.mailbox.headers, name, names=SENT_HEADERS)
    for headers, bookmark in step_through(visit, "sent", start, listing.uids, _SENT_BATCH, read):
        sent = [try_reading(raw)[0] for raw in headers]
        with state.transaction():
            for message in filter(None, sent):
                state.people.note_sent(visit.account, message)
            state.accounts.set_bookmark(visit.account, "sent", bookmark)


def note_threads(visit: Visit) -> None:
    """Sent may be missing or unused. Before a reply is judged, look in Inbox for the user's part in it."""
    engine, state, inbox = visit.engine, visit.engine.state, visit.folders["inbox"]
    new = state.messages.select("account = ? AND undecided AND first_label IS NULL", visit.account)
    messages = (message for some in batches(new, FETCH_BATCH) for _, message in contents(engine, some))
    if not any(replies_to(one) and not state.people.continues_thread(one) for one in messages):
        return
    known = state.messages.uids(visit.account, "inbox")
    valued = visit.mailbox.listing(inbox, min(known, default=1), "valued").uids
    records = state.messages.with_ids([known[uid] for uid in valued if uid in known][-_RECENT:])
    readable = {record.uid: record for record in records if record.uid and not record.problem}
    stamps = visit.mailbox.stamps(inbox, list(readable))
    answered = [readable[uid] for uid, stamp in stamps.items() if ANSWERED in stamp.flags]
    own = state.messages.select(
        "account = ? AND place = 'inbox' AND sender = lower(account) ORDER BY id DESC LIMIT ?",
        visit.account,
        _RECENT,
    )
    with state.transaction():
        for records, forgeable in ((answered, False), (own, True)):
            for _, message in contents(engine, records):
                state.people.note_thread(visit.account, message, forgeable)


def sample_archive(visit: Visit) -> None:
    """Add archived mail to a first pass. On Gmail, Inbox is often promotions and the best mail is here."""
    state, name = visit.engine.state, visit.folders.get("archive")
    if not name:
        return
    listing = visit.mailbox.listing(name, only="read")
    sample = listing.uids[-ARCHIVE_SAMPLE:]
    if room := ARCHIVE_SAMPLE - len(sample):
        # Spread out, because the newest of All Mail is mostly Inbox again.
        others = sorted(set(visit.mailbox.listing(name).uids).difference(sample))
        sample += others[:: -max(1, len(others) // room)][:room]
    start = _bookmark(visit, "archive", listing)
    unread = sorted(uid for uid in sample if uid >= start.next_uid)
    visit.meter.total += len(unread)
    read = partial(read_arrivals, visit.mailbox, name)
    for arrivals, bookmark in step_through(visit, "archive", start, unread, FETCH_BATCH, read):
        with state.transaction():
            state.accounts.set_bookmark(visit.account, "archive", bookmark)
            for _, stamp, message, problem in arrivals:
                own = parseaddr(message.header("from")[:300])[1].lower() == visit.account.lower()
                if not (problem or own or state.messages.copies(visit.account, message.fingerprint)):
                    state.messages.add(
                        visit.account,
                        message,
                        "archive",
                        arrived_at=stamp.arrived_at,
                        size=stamp.size,
                        new=False,
                        weak_label="ham",
                    )


def note_archived(visit: Visit, left: Sequence[Record]) -> None:
    """Of the messages that left Inbox, those that turn up in the archive are good. The rest say nothing."""
    name = visit.folders.get("archive")
    unlabelled = [one for one in left if one.heading == "inbox" and not (one.weak_label or one.user_label)]
    if name and unlabelled:
        uids = visit.mailbox.listing(name).uids[-_RECENT:]
        archived = {(stamp.arrived_at, stamp.size) for stamp in visit.mailbox.stamps(name, uids).values()}
        _call_good(
            visit, [one for one in unlabelled if (one.arrived_at, one.size) in archived], place="archive"
        )


def note_kept(visit: Visit) -> None:
    """Mail that was starred or answered, or has been left in Inbox for days, is good."""
    state = visit.engine.state
    waiting = state.messages.select(
        f"{_UNLABELLED} AND wanted IS NULL AND NOT undecided AND problem = ''", visit.account
    )
    if uids := [record.uid for record in waiting if record.uid]:
        valued = set(visit.mailbox.listing(visit.folders["inbox"], min(uids), "valued").uids)
        long_ago = state.clock() - KEPT_SECONDS
        _call_good(visit, [one for one in waiting if one.uid in valued or one.placed_at < long_ago])


def _bookmark(visit: Visit, role: Role, listing: Listing) -> Bookmark:
    """The one that was kept, unless the folder has been replaced or renumbered."""
    fresh = Bookmark(visit.folders[role], listing.validity, 1, 1)
    kept = visit.engine.state.accounts.bookmark(visit.account, role)
    return kept if kept and (kept.name, kept.validity) == (fresh.name, fresh.validity) else fresh


def _call_good(visit: Visit, records: Sequence[Record], **columns: object) -> None:
    state = visit.engine.state
    if records:
        with state.transaction():
            for record in records:
                state.messages.update(record.id, weak_label="ham", lesson_due=True, **columns)
