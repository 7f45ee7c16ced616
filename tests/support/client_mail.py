"""Model-written mail of two kinds that any filter tells apart after a dozen of each."""

import random
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid

_SPAM = [
    "Congratulations, you are the lucky winner of our million dollar jackpot!",
    "Claim your free casino bonus now, before this exclusive offer expires.",
    "Send your bank details and a small fee to release the prize.",
    "Guaranteed cash, no risk, act immediately!",
    "Click http://prize-desk.example/claim to collect your winnings.",
]
_GOOD = [
    "Thanks for the notes from Tuesday's meeting, which I have read twice.",
    "I moved the choir rehearsal to the small hall, as we discussed.",
    "Could you look over the draft agenda before I print it?",
    "The caretaker says that the piano will be tuned on Thursday.",
    "I think the second chapter reads much better now.",
]


def spam(subject, **options):
    return _letter("Prize Desk <winner@prize-desk.example>", subject, _SPAM, **options)


def good(subject, **options):
    return _letter("Maren Holt <maren@choir.example>", subject, _GOOD, **options)


def _letter(sender, subject, sentences, html="", attachment=b"", **headers):
    message = EmailMessage(SMTP)
    usual = {"From": sender, "To": "robin@example.org", "Subject": subject, "Date": formatdate()}
    for name, value in (usual | {"Message_ID": make_msgid(domain="mail.example")} | headers).items():
        if value:
            message[name.replace("_", "-")] = value
    lines = random.Random(subject).sample(sentences, 4)
    if html:
        message.set_content(html.replace("TEXT", "".join(f"<p>{line}</p>" for line in lines)), subtype="html")
    else:
        message.set_content("\n".join(lines))
    if attachment:
        message.add_attachment(attachment, "application", "octet-stream", filename="scan.bin")
    return message.as_bytes()


def lessons(make, count=30):
    return [make(f"{make.__name__} lesson {number}") for number in range(count)]
