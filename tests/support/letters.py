"""Model-written mail for testing the filter itself: a shop's three kinds of mail, and a made-up history."""

import random

FOOTER = (
    "Larch & Loom, 14 Mill Lane, Harwick. You receive this because you have an account with us. "
    "Visit the help centre, read our privacy policy or change your email preferences. Get our app. "
    "Free returns within thirty days in any of our stores. Please do not reply. All rights reserved."
)
_VOCABULARY = {
    False: "agenda minutes rehearsal allotment library rota thursday picnic bicycle draft chapter kitchen "
    "plumber train tickets supper photos homework dentist weekend the and we you to at on is for",
    True: "winner jackpot casino pills claim prize bitcoin urgent millions cheap replica bonus "
    "inheritance transfer guaranteed miracle lottery beneficiary the and we you to at on is for",
}


def mail(subject, body, sender="", headers=""):
    sender = f"From: {sender}\nTo: robin@postbox.example\n" if sender else ""
    return (
        f"{sender}{headers}Subject: {subject}\nContent-Type: text/plain; charset=utf-8\n\n{body}\n".encode()
    )


def made_up(spam, number):
    chance = random.Random(f"{spam} {number}")
    words = chance.choices(_VOCABULARY[spam].split(), k=40)
    sender = f"x{number}@lucky{number}.test" if spam else f"friend{number % 7}@village.example"
    return mail(" ".join(words[:4]), " ".join(words[4:]), sender, f"Message-ID: <{spam}{number}@id.test>\n")


def history(count):
    return [(made_up(spam, number), spam) for number in range(count) for spam in (False, True)]


def _from_shop(subject, body):
    return mail(subject, f"{body}\n\n{FOOTER}", "Larch & Loom <hello@larchandloom.example>")


def promotion(name="Robin", percent=30):
    return _from_shop(
        f"{name}, take {percent}% off knitwear this weekend",
        f"Hi {name}, the winter sale is here. Take {percent}% off every jumper and scarf until Sunday. "
        "Our softest lambswool is back in six new colours, and delivery is free. Shop the sale.",
    )


def receipt(number=48213):
    return _from_shop(
        f"Your order {number} is confirmed",
        f"Thanks for your order, Robin. Order {number}: one wool blanket, 64.00. Paid by card ending 4417. "
        "We will email you again when it ships.",
    )


def sign_in_code(code=739104):
    return _from_shop(f"{code} is your sign-in code", f"Your code is {code}. It expires in ten minutes.")


def newsletter(issue):
    topics = random.Random(issue).sample(
        ["tides", "gulls", "ferries", "dredging", "regattas", "moorings", "fog", "lifeboats", "crabs"], 4
    )
    return mail(
        f"Harbour Notes {issue}: {topics[0]} and {topics[1]}",
        " ".join(f"This week we look at {topic}, and what readers said about {topic}." for topic in topics)
        + " Thanks for reading Harbour Notes. Unsubscribe at any time.",
        "Harbour Notes <editor@harbournotes.example>",
        "List-Id: <weekly.harbournotes.example>\n",
    )
