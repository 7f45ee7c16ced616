"""The state database. Times are seconds since the epoch; `state.values` names the values of text columns."""

import sqlite3
from pathlib import Path

from hamwise_trainer.database import connect

VERSION = 1

SCHEMA = """
CREATE TABLE accounts (
    account TEXT PRIMARY KEY,
    ready INTEGER NOT NULL DEFAULT 0,       -- the first pass is complete
    held INTEGER NOT NULL DEFAULT 0,        -- only flagging until the user has looked
    braked INTEGER NOT NULL DEFAULT 0,      -- stopped by the mass-move brake
    released_at REAL NOT NULL DEFAULT 0,    -- when the user last answered the brake
    checked_at REAL,                        -- the last complete pass
    paired_to INTEGER NOT NULL DEFAULT 0,   -- later messages may yet prove to be earlier ones, moved
    trouble TEXT,                           -- Trouble: why the latest pass failed
    problem TEXT NOT NULL DEFAULT ''        -- the same, as a sentence
);

-- How far each folder has been read. UIDs only grow, so a range says it all.
CREATE TABLE folders (
    account TEXT NOT NULL,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    validity INTEGER NOT NULL,
    first_new INTEGER NOT NULL,             -- lower UIDs were there before Hamwise looked
    next_uid INTEGER NOT NULL,              -- lower UIDs have been read, or are older than the sample
    renumbered INTEGER NOT NULL,            -- what is below first_new was met before, under other UIDs
    strikes INTEGER NOT NULL,               -- connections lost while reading at next_uid
    PRIMARY KEY (account, role)
);

-- One row for each copy of a message, which follows it from folder to folder.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    sender TEXT NOT NULL,                   -- the address, in lower case
    sender_name TEXT NOT NULL,
    subject TEXT NOT NULL,
    arrived_at REAL NOT NULL,               -- by the server's clock
    size INTEGER NOT NULL,

    place TEXT NOT NULL,                    -- Place
    uid INTEGER,                            -- NULL while it is expected there but not yet found
    placed_at REAL NOT NULL,                -- when Hamwise first saw it there
    last_folder TEXT NOT NULL,              -- 'inbox' or 'junk': where it is or was last
    moved_by TEXT,                          -- Actor; NULL if it was delivered there
    wanted TEXT,                            -- where a journalled move will take it
    sending TEXT,                           -- where a move was sent that the server has not confirmed
    gmail_labels TEXT,                      -- JSON: to be restored if it leaves Junk

    score REAL,                             -- log-odds, kept fresh; NULL if unreadable or not yet scored
    label TEXT,                             -- Label
    rule TEXT NOT NULL DEFAULT '',          -- the reason, if a rule and not the model decided
    first_score REAL,                       -- before it was learned: on arrival, or in a backtest
    first_label TEXT,                       -- on arrival; NULL for older mail
    known INTEGER NOT NULL DEFAULT 0,       -- from a known correspondent

    user_label TEXT,                        -- 'ham' or 'spam': the user's word
    weak_label TEXT,                        -- 'ham' or 'spam': inferred from where it is
    lesson_due INTEGER NOT NULL DEFAULT 0,  -- the filter has yet to be told
    disputed INTEGER NOT NULL DEFAULT 0,    -- weak_label is doubted; in Junk that is "probably not spam"

    undecided INTEGER NOT NULL DEFAULT 0,   -- new, and still to be moved or left
    approved INTEGER NOT NULL DEFAULT 0,    -- the user let it past the brake
    left_alone TEXT,                        -- LeftAlone: why it is not moved even if it is spam
    problem TEXT NOT NULL DEFAULT '',       -- why it could not be read
    looked_at INTEGER NOT NULL DEFAULT 0    -- the user has seen it in Hamwise
);
CREATE INDEX messages_by_place ON messages (place, arrived_at);
CREATE INDEX messages_by_uid ON messages (account, place, uid);
CREATE INDEX messages_by_fingerprint ON messages (fingerprint);
CREATE INDEX messages_wanted ON messages (account) WHERE wanted IS NOT NULL;
CREATE INDEX messages_undecided ON messages (account) WHERE undecided;
CREATE INDEX messages_due ON messages (account) WHERE lesson_due;
CREATE INDEX messages_unscored ON messages (account) WHERE label IS NULL;
CREATE INDEX messages_unreadable ON messages (account) WHERE problem != '';
CREATE INDEX messages_filtered ON messages (account, last_folder) WHERE moved_by = 'hamwise';
CREATE INDEX messages_unlabelled ON messages (account, place, placed_at)
    WHERE weak_label IS NULL AND user_label IS NULL;

-- All that is left of forgotten mail: enough to notice that the user moves it, and not move it back.
CREATE TABLE forgotten (
    account TEXT NOT NULL,
    folder TEXT NOT NULL,
    arrived_at REAL NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (account, folder, arrived_at, size)
) WITHOUT ROWID;

-- The capped text of recent messages, so that explaining needs no network.
CREATE TABLE contents (
    message INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    packed BLOB NOT NULL
);

CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action INTEGER NOT NULL,                -- shared by entries that are undone together
    at REAL NOT NULL,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    kind TEXT NOT NULL,                     -- Kind
    actor TEXT NOT NULL,                    -- Actor
    source TEXT NOT NULL,                   -- Place; equal to target when nothing moves
    target TEXT NOT NULL,
    state TEXT NOT NULL,                    -- EntryState
    score REAL,                             -- just before
    rule TEXT NOT NULL,
    taught TEXT,                            -- the label that this taught, and what it replaced:
    earlier_label TEXT,
    earlier_weak INTEGER NOT NULL DEFAULT 0,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX journal_by_message ON journal (message);
CREATE INDEX journal_by_action ON journal (action);
CREATE INDEX journal_by_actor ON journal (actor);
CREATE INDEX journal_by_time ON journal (at);

-- Whom the user has written to, and the Message-IDs of the threads they wrote in.
CREATE TABLE correspondents (
    address TEXT NOT NULL, account TEXT NOT NULL, PRIMARY KEY (address, account)
) WITHOUT ROWID;
CREATE TABLE threads (
    message_id TEXT NOT NULL, account TEXT NOT NULL, PRIMARY KEY (message_id, account)
) WITHOUT ROWID;

-- A Maildir has no UIDs, so Hamwise numbers its files.
CREATE TABLE maildir_uids (
    account TEXT NOT NULL,
    folder TEXT NOT NULL,
    uid INTEGER NOT NULL,
    file BLOB NOT NULL,
    PRIMARY KEY (account, folder, uid)
) WITHOUT ROWID;
CREATE TABLE maildir_scans (
    account TEXT NOT NULL,
    folder TEXT NOT NULL,
    next_uid INTEGER NOT NULL,
    new INTEGER NOT NULL,                   -- when each directory had last changed, in nanoseconds
    cur INTEGER NOT NULL,
    PRIMARY KEY (account, folder)
);

-- The folders that a mail client has shown once, and its own names for their messages.
CREATE TABLE client_folders (
    account TEXT NOT NULL, role TEXT NOT NULL, looked_at REAL NOT NULL, PRIMARY KEY (account, role)
);
CREATE TABLE client_messages (
    account TEXT NOT NULL,
    key TEXT NOT NULL,
    folder TEXT NOT NULL,
    message INTEGER REFERENCES messages ON DELETE CASCADE  -- NULL: there before, and not in the sample
);
CREATE INDEX client_messages_by_key ON client_messages (account, key);
CREATE INDEX client_messages_by_message ON client_messages (message);
"""


def open_state(path: Path | str) -> sqlite3.Connection:
    """A connection for one thread, whose rows are read by column name."""
    connection = connect(path, SCHEMA, VERSION)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA foreign_keys = ON")
    return connection
