"""Numbers, times and quotations as a person would say them."""

from datetime import date, datetime
from email.utils import parseaddr

from PySide6.QtCore import QDate, QLocale, QTime

from hamwise_plugin.reason import percent
from hamwise_trainer.reading.message import Message
from hamwise_trainer.verdict import Verdict

_LONGEST_SENDER = 400  # characters
_DIRECTION_CONTROLS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A), 0x2028, 0x2029, 0x0A])


def messages(count: int) -> str:
    return "1 message" if count == 1 else f"{count:,} messages"


def isolated(text: str) -> str:
    """Mail's text inside a line: it runs in its own direction and cannot turn its neighbours round."""
    return f"\u2068{text.translate(_DIRECTION_CONTROLS)}\u2069"


def chance(score: float) -> str:
    return percent(Verdict("unsure", score).probability)


def sender(message: Message) -> tuple[str, str]:
    """The name and the address, either of which may be empty."""
    header = message.header("from")[:_LONGEST_SENDER]
    name, address = parseaddr(header)
    return name, address or header


def sender_name(name: str, address: str) -> str:
    return name or address or "Unknown sender"


def short_date(day: date, pattern: str = "d MMM") -> str:
    return QLocale().toString(QDate(day.year, day.month, day.day), pattern)


def day_name(day: date) -> str:
    today = date.today()
    age = (today - day).days
    if age in (0, 1):
        return ("Today", "Yesterday")[age]
    pattern = "dddd" if 0 < age < 7 else "d MMM" if day.year == today.year else "d MMM yyyy"
    return short_date(day, pattern)


def clock(at: float) -> str:
    moment = datetime.fromtimestamp(at)
    pattern = QLocale().timeFormat(QLocale.FormatType.ShortFormat).replace(":ss", "")
    return QLocale().toString(QTime(moment.hour, moment.minute), pattern)


def short_time(at: float) -> str:
    """The time if it was today, or else the day."""
    day = date.fromtimestamp(at)
    return clock(at) if day == date.today() else day_name(day)


def long_time(at: float) -> str:
    return f"{day_name(date.fromtimestamp(at))} at {clock(at)}"
