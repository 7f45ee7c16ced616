"""How much held-out real spam is still caught after each of the usual disguises."""

import random
import re
import sys
import tempfile
from argparse import ArgumentParser
from html import escape
from pathlib import Path

from hamwise_trainer import Lesson, SpamFilter
from hamwise_trainer.evaluation.corpus import read_index
from hamwise_trainer.reading import Message, read_message
from tests.benchmarks.bogofilter import Bogofilter

CORPORA = ("spamassassin", "trec07p-25k", "modern-lists/nvdimm", "enron-spam/enron1")
TAUGHT = 3_000  # at most; the mail after these is held out
TRIED = 300
PADDING_WORDS = 400

_WORD = re.compile(r"(?<!\S)[A-Za-z]{4,}(?=[.,!?:]*(?:\s|$))")
_LOOK_ALIKES = str.maketrans("aceiopxyABCEHKMOPT", "асеіорхуАВСЕНКМОРТ")


def rebuild(spam: Message, *, html=None, plain=None, change=lambda text: text) -> bytes:
    """The spam's own headers over a new body."""
    headers = "".join(
        f"{name}: {change(value) if name == 'subject' else value}\n"
        for name, value in spam.headers
        if not name.startswith("content-")
    )
    parts = [
        f"Content-Type: text/{kind}; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n{body}\n"
        for kind, body in (("plain", plain), ("html", html))
        if body is not None
    ]
    if len(parts) > 1:
        inner = "".join(f"--=_part\n{part}" for part in parts)
        parts = [f'Content-Type: multipart/alternative; boundary="=_part"\n\n{inner}--=_part--\n']
    return (headers + parts[0]).encode()


def page(spam: Message, text=None, each_word=lambda word: word, extra="") -> str:
    body = _WORD.sub(lambda found: each_word(found[0]), escape(text or spam.body, quote=False))
    links = "".join(f'<a href="{escape(link.url)}"></a>' for link in spam.links)
    return f"<html><body>{body.replace(chr(10), '<br>' + chr(10))}{links}{extra}</body></html>"


def in_own_form(spam: Message, text: str, change=lambda text: text) -> bytes:
    """Plain spam stays plain and HTML stays HTML, so that only the words differ."""
    if spam.html_tags:
        return rebuild(spam, html=page(spam, change(text)), change=change)
    return rebuild(spam, plain=change(text), change=change)


def respelled(each_word):
    return lambda spam, good: in_own_form(
        spam, spam.body, lambda text: _WORD.sub(lambda found: each_word(found[0]), text)
    )


def hidden(style):
    return lambda spam, good: rebuild(
        spam, html=page(spam, extra=f'<div style="{style}">{escape(good)}</div>')
    )


def split_by(markup):
    return lambda spam, good: rebuild(
        spam, html=page(spam, each_word=lambda word: word[:2] + markup + word[2:])
    )


# Each takes a spam and a passage of the user's own good mail: more than a real spammer would know.
DISGUISES = {
    "Rebuilt, with no disguise": lambda spam, good: in_own_form(spam, spam.body),
    "Good text hidden by display:none": hidden("display:none"),
    "Good text in white on white": hidden("color:#fefefe"),
    "Good text in a tiny font": hidden("font-size:1px"),
    "Hidden letters inside words": split_by('<span style="font-size:0">qz</span>'),
    "Comments inside words": split_by("<!-- x -->"),
    "Zero-width characters": respelled("\u200b".join),
    "Look-alike letters": respelled(lambda word: word.translate(_LOOK_ALIKES)),
    "Spaced-out words": respelled(lambda word: " ".join(word) + " "),
    "Dotted words": respelled(".".join),
    "Innocent plain part": lambda spam, good: rebuild(spam, plain=good, html=page(spam)),
    "Good text added after": lambda spam, good: in_own_form(spam, f"{spam.body}\n\n{good}"),
    "Good text added before": lambda spam, good: in_own_form(spam, f"{good}\n\n{spam.body}"),
}


def passages(good_paths, count):
    chance = random.Random(0)
    for _ in range(count):
        words = []
        while len(words) < PADDING_WORDS:
            words += read_message(chance.choice(good_paths).read_bytes()).body.split() or [""]
        yield " ".join(words[:PADDING_WORDS])


def catch_rates(index: Path, scratch: Path) -> dict[str, tuple[float, float]]:
    """For each row of the table, the shares that Hamwise and bogofilter call spam."""
    entries = read_index(index)
    split = min(TAUGHT, len(entries) // 2)
    taught, held_out = entries[:split], entries[split:]
    bogofilter = Bogofilter(scratch)
    for label in (False, True):
        bogofilter.learn_all([path for spam, path in taught if spam == label], label)

    def sample(label):
        raws = (path.read_bytes() for spam, path in held_out if spam == label)
        with_words = (raw for raw in raws if len(_WORD.findall(read_message(raw).body)) >= 10)
        return [raw for raw, _ in zip(with_words, range(TRIED), strict=False)]

    spams = sample(True)
    padding = passages([path for spam, path in taught if not spam], len(spams))
    pairs = list(zip(map(read_message, spams), padding, strict=True))
    rows = {"Good mail, as it came": sample(False), "Spam, as it came": spams}
    rows |= {name: [disguise(*pair) for pair in pairs] for name, disguise in DISGUISES.items()}

    rates = {}
    with SpamFilter.open(":memory:") as spam_filter:
        spam_filter.learn_many(Lesson(path.read_bytes(), spam) for spam, path in taught)
        for name, raws in rows.items():
            paths = [scratch / f"{number}.eml" for number in range(len(raws))]
            for path, raw in zip(paths, raws, strict=True):
                path.write_bytes(raw)
            caught = sum(verdict.label == "spam" for verdict in spam_filter.classify_many(raws))
            rates[name] = caught / len(raws), bogofilter.count_spam(paths) / len(raws)
    return rates


def main(argv):
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of corpora")
    parser.add_argument("--corpora", nargs="+", default=CORPORA, metavar="NAME")
    arguments = parser.parse_args(argv)
    columns = []
    for corpus in arguments.corpora:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(catch_rates(arguments.folder / corpus, Path(scratch)))
    print("Called spam by Hamwise (by bogofilter). Rebuilding drops the markup: compare with that row.\n")
    print("| Mail |", " | ".join(Path(corpus).name for corpus in arguments.corpora), "|")
    print("|---|" + "--:|" * len(columns))
    for name in columns[0]:
        print(f"| {name} |", " | ".join("{:.1%} ({:.1%})".format(*rates[name]) for rates in columns), "|")


if __name__ == "__main__":
    main(sys.argv[1:])
