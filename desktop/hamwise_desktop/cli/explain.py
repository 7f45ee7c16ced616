"""`explain`: one message's verdict, with the clues behind it."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from hamwise_desktop.cli.classify import verdict_fields
from hamwise_desktop.cli.output import add_json_option, count, print_json, print_table, safe, safe_lines
from hamwise_desktop.cli.paths import PATH_HELP, messages_in, pass_over
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.reason import VERDICT_NAMES, percent, reason
from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import Message, read_message
from hamwise_trainer.verdict import Explanation

_CLUES_SHOWN = 15
_LINES_SHOWN = 40
_TINTED = 0.1  # a word is tinted from this share of the strongest word's weight


def define_explain(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help=PATH_HELP)
    parser.add_argument("--details", action="store_true", help="add every clue, the route and any defects")
    add_json_option(parser)
    parser.set_defaults(run=explain)


def explain(arguments: Namespace) -> None:
    sources = messages_in([arguments.path])
    with Engine(Home.default()) as engine:
        for number, source in enumerate(sources):
            try:
                raw = source.read()
                message = read_message(raw)
            except UnreadableMessage as error:
                pass_over(source, error)
                continue
            why = engine.explain(message)
            if arguments.json:
                fields = {"reason": reason(why), "text": why.text, "clues": [*map(asdict, why.clues)]}
                details = _detail_fields(message, raw) if arguments.details else {}
                print_json(verdict_fields(source, why.verdict) | fields | details)
            else:
                print("\n" * bool(number) + safe(source.name))
                _print_explanation(why, len(why.clues) if arguments.details else _CLUES_SHOWN)
                if arguments.details:
                    _print_details(message, raw)


def _detail_fields(message: Message, raw: bytes) -> dict[str, object]:
    from hamwise_trainer.reading.details import defects, route  # slow to import

    return {"route": [hop._asdict() for hop in route(message)], "defects": defects(raw)}


def _print_details(message: Message, raw: bytes) -> None:
    from hamwise_trainer.reading.details import describe

    print("\n" + safe_lines(describe(message, raw)))


def _print_explanation(why: Explanation, shown: int) -> None:
    print(f"{VERDICT_NAMES[why.verdict.label]} (chance of spam: {percent(why.verdict.probability)})")
    print(safe(reason(why)), end="\n\n")
    if sys.stdout.isatty():
        _print_tinted(why)
    rows: list[tuple[float, str, str]] = [(clue.weight, clue.kind, clue.name) for clue in why.clues[:shown]]
    if rest := why.clues[shown:]:
        rows.append((sum(clue.weight for clue in rest), "", f"({count(len(rest), 'weaker clue')})"))
    rows.append((why.verdict.score, "", "(the score: above 0 leans to spam)"))
    print_table(["Weight", "Kind", "Clue"], [(f"{weight:+.2f}", kind, name) for weight, kind, name in rows])


def _print_tinted(why: Explanation) -> None:
    """Spam words are orange and bold, good words blue and underlined."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    lines = safe_lines(why.text).split("\n")
    text = Text("\n".join(lines[:_LINES_SHOWN]))
    strongest = max((abs(clue.weight) for clue in why.clues if clue.spans), default=0)
    for clue in why.clues:
        if abs(clue.weight) > strongest * _TINTED:
            for start, end in clue.spans:
                text.stylize("bold dark_orange" if clue.weight > 0 else "underline dodger_blue1", start, end)
    if len(lines) > _LINES_SHOWN:
        text.append(f"\n({count(len(lines) - _LINES_SHOWN, 'more line')})", "dim")
    Console().print(Padding(text, (0, 2, 1, 2), expand=False))
