"""`lab` and its actions. scikit-learn is slow to import, so each action imports what it needs."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hamwise_desktop.cli import lab_options as options
from hamwise_desktop.cli.output import print_json, print_table, safe, safe_lines, warn
from hamwise_desktop.cli.parser import add_command
from hamwise_desktop.cli.progress import progress
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab.catalogue import MODELS, SPAMBASE_CHARACTERS, SPAMBASE_WORDS, Model

if TYPE_CHECKING:
    from hamwise_trainer.lab.corpus import Corpus
    from hamwise_trainer.lab.splits import Split


def define_lab(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    compare = add_command(actions, "compare", "Train and test the models on a corpus", run=run_compare)
    report = add_command(actions, "report", "Write a web page that explains the models", run=run_report)
    for action in (compare, report):
        options.add_corpus(action)
        action.add_argument(
            "--model",
            action="append",
            choices=MODELS,
            metavar="NAME",
            help=f"run only this model; may be repeated ({', '.join(MODELS)})",
        )
        options.add_split(action)
        options.add_preprocessing(action)
    compare.add_argument("--json", action="store_true", help="print one object for each model")
    options.add_output(report, "FILE", "the page", default="hamwise-report.html")

    words = add_command(actions, "words", "List the words that tell spam from good mail", run=run_words)
    options.add_corpus(words)
    words.add_argument(
        "--model",
        choices=[name for name, model in MODELS.items() if model.linear],
        help="list this linear model's top predictors instead",
    )
    words.add_argument("--top", type=options.at_least(1), default=20, metavar="N", help="words a class (20)")
    words.add_argument(
        "--export", type=Path, metavar="FILE", help="write the vocabulary and its probabilities as TSV"
    )
    words.add_argument("--json", action="store_true", help="print one object for each word")
    options.add_preprocessing(words)

    features = add_command(actions, "features", "Write a Spambase-style table of a corpus", run=run_features)
    options.add_corpus(features)
    features.add_argument(
        "--words", type=Path, metavar="FILE", help="words to count, one a line (Spambase's)"
    )
    features.add_argument(
        "--characters", default=SPAMBASE_CHARACTERS, metavar="TEXT", help="characters to count (%(default)s)"
    )
    options.add_output(features, "FILE", "the table, instead of standard output")

    fit = add_command(actions, "fit", "Train and test one model on a CSV or TSV table", run=run_fit)
    fit.add_argument("table", type=Path, metavar="TABLE")
    fit.add_argument(
        "--model", choices=MODELS, default="logistic", metavar="NAME", help=f"{', '.join(MODELS)} (logistic)"
    )
    options.add_output(fit, "FOLDER", "the log and the predictions", default="hamwise-fit")
    fit.add_argument("--json", action="store_true", help="print the measures as one object")
    options.add_layout(fit)
    options.add_split(fit)
    options.add_preprocessing(fit)


def run_compare(arguments: Namespace) -> None:
    from hamwise_trainer.lab.compare import compare
    from hamwise_trainer.lab.results import HEADINGS, show_measure
    from hamwise_trainer.lab.training import Trainer

    split, threshold = _split(arguments), arguments.threshold
    corpus = _corpus(arguments)
    with progress("Training") as report:
        results = compare(Trainer(corpus, split.seed), _models(arguments), split, report)
    if arguments.json:
        for result in results:
            print_json(result.fields(threshold))
        return
    print(f"{corpus}; {split}; threshold {threshold}\n")
    # Two tables, so that each fits a terminal.
    measures = [(result, result.measures(threshold)) for result in results]
    shares, last = list(HEADINGS)[:-2], list(HEADINGS)[-2:]
    print_table(
        ["Model", *(HEADINGS[name] for name in shares)],
        ([result.model.name, *(show_measure(name, of[name]) for name in shares)] for result, of in measures),
    )
    print()
    print_table(
        [
            "Model",
            "Good kept",
            "Good lost",
            "Spam missed",
            "Spam caught",
            *map(HEADINGS.__getitem__, last),
            "Seconds",
        ],
        (
            [
                result.model.name,
                *result.confusion(threshold),
                *(show_measure(name, of[name]) for name in last),
                f"{result.seconds:.1f}",
            ]
            for result, of in measures
        ),
    )


def run_report(arguments: Namespace) -> None:
    from hamwise_trainer.lab.files import write_file
    from hamwise_trainer.lab.report.page import render
    from hamwise_trainer.lab.report.study import study

    split, corpus = _split(arguments), _corpus(arguments)
    with progress("Experimenting") as report:
        findings = study(corpus, _models(arguments), split, options.changed_steps(arguments), report)
    write_file(arguments.output, render(findings, arguments.threshold))
    print(f"Wrote {safe(str(arguments.output))}. Open it in a web browser.")


def run_words(arguments: Namespace) -> None:
    import numpy as np

    from hamwise_trainer.lab.files import write_file
    from hamwise_trainer.lab.training import Trainer
    from hamwise_trainer.lab.words import READABLE, strongest, vocabulary, vocabulary_tsv

    trainer = Trainer(_corpus(arguments))
    model = MODELS.get(arguments.model)
    steps = replace((model and model.preprocessing) or READABLE, **options.changed_steps(arguments))
    words = {word.word: word for word in vocabulary(trainer, steps)}
    if arguments.export:
        write_file(arguments.export, vocabulary_tsv(words.values()))
    if model:
        weights = trainer.train(
            replace(model, preprocessing=steps), np.arange(len(trainer.corpus.spam))
        ).weights()
    else:
        weights = [(name, word.difference) for name, word in words.items()]
    measure = "weight" if model else "difference"
    # A model's measurements of shape have weights too, but are no words.
    ends = strongest([pair for pair in weights if pair[0] in words], arguments.top)
    for title, pairs in zip(("Speaking for spam", "\nSpeaking for good mail"), ends, strict=True):
        if arguments.json:
            for name, weight in pairs:
                print_json({**words[name]._asdict(), measure: weight})
            continue
        print(title)
        print_table(
            ["Word", "In spam", "In good mail", measure.capitalize()],
            (
                [
                    name,
                    words[name].spam_count,
                    words[name].ham_count,
                    format(weight, "+.2f" if model else "+.2%"),
                ]
                for name, weight in pairs
            ),
        )


def run_features(arguments: Namespace) -> None:
    from hamwise_trainer.lab.files import write_file
    from hamwise_trainer.lab.spambase import features_tsv, read_word_list

    words = read_word_list(arguments.words) if arguments.words else SPAMBASE_WORDS
    corpus = _corpus(arguments, keep_copies=True)
    with progress("Counting") as report:
        table = features_tsv(corpus, words, arguments.characters, report)
    if arguments.output:
        write_file(arguments.output, table)
        print(f"Wrote {safe(str(arguments.output))}, with rows for {corpus}.")
    else:
        sys.stdout.write(table)


def run_fit(arguments: Namespace) -> None:
    from hamwise_trainer.lab.fit import fit, summary, write_log
    from hamwise_trainer.lab.table import Layout, read_table

    split, threshold = _split(arguments), arguments.threshold
    layout = Layout(
        arguments.label, arguments.spam_label, arguments.separator, arguments.decimal, arguments.ignore
    )
    table = read_table(arguments.table, layout)
    with progress("Training") as report:
        result = fit(
            table, MODELS[arguments.model].changed(**options.changed_steps(arguments)), split, report
        )
    log = write_log(arguments.output, arguments.table, table, result, split, threshold)
    if arguments.json:
        print_json(result.fields(threshold))
    else:
        print(safe_lines(f"{summary(table, result, split, threshold)}\n\nWrote {log}."))


def _corpus(arguments: Namespace, keep_copies: bool = False) -> "Corpus":
    from hamwise_plugin.home import Home
    from hamwise_trainer.lab.corpus import load_corpus

    if not (arguments.corpus or arguments.taught):
        raise HamwiseError("Give an index, a folder with ham/ and spam/ beneath it, or --taught.")
    taught = []
    if arguments.taught:
        with Home.default().open_filter() as spam_filter:
            taught = [(example.message, example.spam) for example in spam_filter.examples()]
    markup = options.changed_steps(arguments).get("strip_html") is False
    with progress("Reading") as report:
        corpus = load_corpus(
            arguments.corpus, taught, markup=markup, keep_copies=keep_copies, progress=report
        )
    for note in corpus.notes:
        warn(safe(note))
    return corpus


def _models(arguments: Namespace) -> list[Model]:
    steps = options.changed_steps(arguments)
    return [MODELS[name].changed(**steps) for name in dict.fromkeys(arguments.model or MODELS)]


def _split(arguments: Namespace) -> "Split":
    from hamwise_trainer.lab.splits import Split

    if arguments.folds and arguments.test_ratio:
        raise HamwiseError("With --folds every message is tested once. Leave out --test-ratio.")
    return Split(arguments.test_ratio or Split.test_ratio, arguments.folds, arguments.by_time, arguments.seed)
