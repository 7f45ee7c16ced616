"""A small seeded corpus of model-written mail, which any sound classifier can separate."""

import random

_SHARED = "the you for and with this please today about your"
_WORDS = {
    "ham": f"meeting garden lunch minutes draft review weekend recipe train agenda thanks {_SHARED}",
    "spam": f"prize pills winner cash bonus casino cheap offers urgent loans jackpot {_SHARED}",
}


def mail(subject, body, headers=""):
    return f"{headers}Subject: {subject}\n\n{body}\n".encode()


def write_corpus(folder, good=40, spam=30, seed=0):
    """Writes ham/, spam/ and an index in order of date. Returns the index."""
    chance = random.Random(seed)
    labels = chance.sample(["ham"] * good + ["spam"] * spam, good + spam)
    lines = []
    for label in _WORDS:
        (folder / label).mkdir(parents=True)
    for number, label in enumerate(labels):
        words = chance.choices(_WORDS[label].split(), k=40)
        headers = (
            f"From: sender{number}@example.org\nDate: 1 Jan 2026 {number // 60:02}:{number % 60:02} +0000\n"
        )
        name = f"{label}/{chance.getrandbits(40):x}.eml"
        (folder / name).write_bytes(mail(" ".join(words[:3]), " ".join(words), headers))
        lines.append(f"{label} {name}\n")
    (folder / "index").write_text("".join(lines))
    return folder / "index"


def write_mail(folder, **by_label):
    """Writes the given messages into ham/ and spam/."""
    for label, messages in by_label.items():
        (folder / label).mkdir(parents=True, exist_ok=True)
        for number, raw in enumerate(messages):
            (folder / label / f"given{number}.eml").write_bytes(raw)
    return folder
