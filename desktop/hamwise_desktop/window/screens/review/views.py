"""How each list of mail is named and described."""

from typing import NamedTuple

from hamwise_plugin.review.lists import Order, View


class Wording(NamedTuple):
    title: str
    icon: str
    order: Order
    about: str
    empty_title: str
    empty_text: str


VIEWS: dict[View, Wording] = {
    "inbox": Wording(
        "Inbox", "inbox", "newest",
        "Your recent mail, with its verdicts.",
        "No mail yet", "New mail appears here as it arrives.",
    ),
    "unsure": Wording(
        "Unsure", "unsure", "useful",
        "In your Inbox, waiting for your answer.",
        "No questions for you", "When Hamwise cannot tell, it leaves the mail alone and asks here.",
    ),
    "moved": Wording(
        "Moved to Junk", "junk", "least_spam",
        "Providers empty Junk in about 30 days.",
        "Nothing moved yet", "New spam that Hamwise moves is listed here, with the least certain first.",
    ),
    "rescue": Wording(
        "Probably not spam", "rescue", "least_spam",
        "In Junk, but like the mail that you keep.",
        "Nothing to rescue", "If your provider puts good-looking mail in Junk, Hamwise points it out here.",
    ),
    "junk": Wording(
        "All Junk", "folder", "newest",
        "All recent mail in your Junk folder.",
        "Junk is empty", "Mail in your Junk folder appears here.",
    ),
}  # fmt: skip

ORDERS: dict[Order, str] = {
    "useful": "Most useful first",
    "newest": "Newest first",
    "oldest": "Oldest first",
    "most_spam": "Most like spam first",
    "least_spam": "Least like spam first",
    "sender": "By sender",
    "subject": "By subject",
}
