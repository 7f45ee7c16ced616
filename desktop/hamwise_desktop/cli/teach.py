"""`learn`, `forget` and `retrain`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from hamwise_desktop.cli.output import count, safe, warn
from hamwise_desktop.cli.paths import add_paths, messages_in, pass_over, total_for_bar
from hamwise_desktop.cli.progress import progress
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.saved_mail import filed_as, is_whole_mailbox
from hamwise_trainer.bulk import learn_sources
from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import read_message
from hamwise_trainer.reading.sources import Source, find_messages


def define_learn(parser: ArgumentParser) -> None:
    label = parser.add_mutually_exclusive_group(required=True)
    label.add_argument("--spam", action="store_true", help="they are spam")
    label.add_argument("--ham", action="store_true", help="they are good mail")
    add_paths(parser)
    parser.set_defaults(run=learn)


def define_forget(parser: ArgumentParser) -> None:
    add_paths(parser)
    parser.set_defaults(run=forget)


def define_retrain(parser: ArgumentParser) -> None:
    parser.set_defaults(run=retrain)


def learn(arguments: Namespace) -> None:
    sources = messages_in(arguments.paths, _find_spam if arguments.spam else _find_good)
    total = total_for_bar(arguments.paths)
    outcomes = Counter[bool | None]()
    with Engine(Home.default()) as engine:
        with progress("Learning") as report:
            for done, (source, changed) in enumerate(_taught(engine, sources, arguments.spam), 1):
                if isinstance(changed, UnreadableMessage):
                    pass_over(source, changed)
                outcomes[changed if isinstance(changed, bool) else None] += 1
                report(done, total)
        retrain_if_stale(engine)
    parts = [
        f"Learned {count(outcomes[True], 'message')} as {'spam' if arguments.spam else 'good mail'}",
        f"{outcomes[False]:,} already known" if outcomes[False] else "",
        f"{outcomes[None]:,} passed over" if outcomes[None] else "",
    ]
    print("; ".join(filter(None, parts)) + ".")


def _find_spam(path: str) -> Iterator[Source]:
    """Of a whole mailbox, only the Junk."""
    sources = find_messages(path)
    return _only_filed_as("Junk", sources, path) if path != "-" and is_whole_mailbox(Path(path)) else sources


def _find_good(path: str) -> Iterator[Source]:
    """Not a mailbox's Junk, nor its Trash, which holds mail of both kinds."""
    return _only_filed_as("", find_messages(path), path)


def _only_filed_as(wanted: str, sources: Iterator[Source], path: str) -> Iterator[Source]:
    root, others = Path(path), 0
    for source in sources:
        if filed_as(source, root) == wanted:
            yield source
        else:
            others += 1
    if others:
        filed = f"not filed as {wanted}" if wanted else "filed as Junk or Trash"
        warn(safe(f"Left out {count(others, 'message')} that {path} has {filed}."))


def _taught(
    engine: Engine, sources: Iterator[Source], spam: bool
) -> Iterator[tuple[Source, bool | UnreadableMessage]]:
    """One message is a correction, as from a mail client's key, which the window's lists follow at once."""
    first = list(islice(sources, 2))
    if len(first) != 1:
        return learn_sources(engine.filter, chain(first, sources), spam)
    try:
        return iter([(first[0], engine.teach(first[0].read(), spam))])
    except UnreadableMessage as error:
        return iter([(first[0], error)])


def forget(arguments: Namespace) -> None:
    sources, total = messages_in(arguments.paths), total_for_bar(arguments.paths)
    with Engine(Home.default()) as engine:
        with progress("Forgetting") as report:
            fingerprints = set(_fingerprints(sources, lambda done: report(done, total)))
            known = engine.forget(fingerprints)
        retrain_if_stale(engine)
    unknown = len(fingerprints) - known
    print(f"Forgot {count(known, 'message')}" + (f"; {unknown:,} not known." if unknown else "."))


def _fingerprints(sources: Iterable[Source], report: Callable[[int], None]) -> Iterator[str]:
    for done, source in enumerate(sources, 1):
        try:
            yield read_message(source.read()).fingerprint
        except UnreadableMessage as error:
            pass_over(source, error)
        report(done)


def retrain(arguments: Namespace) -> None:
    with Engine(Home.default()) as engine:
        _retrain(engine)
        counts = engine.filter.counts()
    print(f"Rebuilt the model from {counts.ham:,} good and {count(counts.spam, 'spam message')}.")


def retrain_if_stale(engine: Engine) -> None:
    """A command has no background to leave this to."""
    if engine.filter.stale:
        _retrain(engine)


def _retrain(engine: Engine) -> None:
    with progress("Rebuilding the model") as report:
        engine.filter.retrain(report)
