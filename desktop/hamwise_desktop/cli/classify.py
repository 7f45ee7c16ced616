"""`classify`: a line for each message. It is held to 0.3 s for one file, so mind what it imports."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hamwise_desktop.cli.output import add_json_option, print_json, safe
from hamwise_desktop.cli.paths import add_paths, messages_in, pass_over, total_for_bar
from hamwise_desktop.cli.progress import progress
from hamwise_plugin.home import Home
from hamwise_trainer.bulk import classify_sources
from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import read_message
from hamwise_trainer.reading.sources import Source
from hamwise_trainer.verdict import Verdict

Judged = tuple[Source, Verdict | UnreadableMessage, str]


def define_classify(parser: ArgumentParser) -> None:
    parser.epilog = "Each line has the verdict (ham, unsure or spam), the probability of spam and the path."
    add_paths(parser)
    add_json_option(parser)
    parser.set_defaults(run=classify)


def classify(arguments: Namespace) -> None:
    sources, home = messages_in(arguments.paths), Home.default()
    settings = home.settings()
    needs_bar = not sys.stdout.isatty()  # on a terminal, the lines themselves show progress
    total = total_for_bar(arguments.paths) if needs_bar else 0
    with home.open_filter() as spam_filter, progress("Classifying") as report:
        judged = classify_sources(spam_filter, sources)
        if settings.allow or settings.block:
            judged = _with_lists(home, judged)
        for done, (source, verdict, _) in enumerate(judged, 1):
            if isinstance(verdict, UnreadableMessage):
                pass_over(source, verdict)
            elif arguments.json:
                print_json(verdict_fields(source, verdict))
            else:
                sys.stdout.write(f"{verdict.label:<6} {verdict.probability:.3f} {safe(source.name)}\n")
            if needs_bar:
                report(done, total)


def verdict_fields(source: Source, verdict: Verdict) -> dict[str, object]:
    return {
        "path": source.name,
        "label": verdict.label,
        "probability": verdict.probability,
        "score": verdict.score,
    }


def _with_lists(home: Home, judged: Iterable[Judged]) -> Iterator[Judged]:
    """Judges again, with the user's rules, the messages whose sender is on the allow or block list."""
    from hamwise_plugin.engine import Engine

    with Engine(home) as engine:
        rules, blank = engine.rules(), read_message(b"Subject: blank\n\n")
        listed = lru_cache(4096)(lambda sender: rules.ruling(blank._replace(headers=(("from", sender),))))
        for source, verdict, sender in judged:
            if isinstance(verdict, Verdict) and listed(sender):
                try:
                    message = read_message(source.read())
                    verdict = rules.verdict(message, verdict, engine.is_corrected(message))
                except UnreadableMessage as error:  # a mail program has moved the file meanwhile
                    verdict = error
            yield source, verdict, sender
