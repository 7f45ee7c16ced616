"""Turns the weights of hashed features into clues: words that a person sees, and plain names for the rest."""

from collections import defaultdict

import numpy as np

from hamwise_trainer.features.extract import Extraction
from hamwise_trainer.features.facts import fact_kind
from hamwise_trainer.features.headers import READ
from hamwise_trainer.features.letters import Indexes
from hamwise_trainer.features.pieces import FRAGMENT, GAP
from hamwise_trainer.model.scorer import Scorer
from hamwise_trainer.model.sums import Doubles
from hamwise_trainer.reading.message import Message
from hamwise_trainer.verdict import Clue, ClueKind

_TEXT, _SUBJECT, _LINKS, _HEADERS = range(4)  # the order of one message's strings


def clues(message: Message, scorer: Scorer) -> list[Clue]:
    """In no order. Their weights add up to the scorer's score."""
    found = Extraction([message])
    prior, weights = scorer.weights(found.features())
    for_words, for_pairs, for_facts, for_fragments = _share_out(found, weights)

    # A pair's weight goes half to each of its words, and a fragment's to the words that it touches.
    firsts = found.words.starts.searchsorted(found.pairs.starts)
    for_words[firsts] += for_pairs / 2
    for_words[firsts + 1] += for_pairs / 2
    starts = np.concatenate([np.arange(stretch.start, stretch.stop) for stretch in found.stretches])
    touched = _touched_words(found, starts)
    touches = (touched >= 0).sum(axis=1)
    portions = (for_fragments / np.maximum(touches, 1)).repeat(touches)
    for_words += np.bincount(touched[touched >= 0], portions, len(for_words))

    named: defaultdict[tuple[str, ClueKind], float] = defaultdict(float)
    named["The starting point for any message", "prior"] = prior
    named["Punctuation and spacing", "shape"] = float(for_fragments[touches == 0].sum())
    for fact, weight in zip(found.facts[0], for_facts.tolist(), strict=True):
        named[fact, fact_kind(fact)] += weight
    by_string = np.bincount(found.words.strings, for_words, _HEADERS + len(found.headers[0])).tolist()
    named["Its links and attachment names" if message.attachments else "Where its links lead", "link"] = (
        by_string[_LINKS]
    )
    for (header, _), weight in zip(found.headers[0], by_string[_HEADERS:], strict=True):
        named[READ[header][0], "header"] += weight
    others = [Clue(name, weight, (), kind) for (name, kind), weight in named.items() if weight]
    return _word_clues(message.text, found, for_words) + others


def _share_out(found: Extraction, weights: Doubles) -> list[Doubles]:
    """A feature counts once however often it occurs, so each occurrence gets an equal share."""
    kinds = found.keys
    feature = found.distinct_keys().searchsorted(np.concatenate(kinds))
    shares = (weights / np.bincount(feature)).take(feature)
    return np.split(shares, np.cumsum([len(keys) for keys in kinds[:-1]]))


def _touched_words(found: Extraction, fragment_starts: Indexes) -> Indexes:
    """For each character of each fragment, the word it lies in, or -1."""
    characters = fragment_starts[:, None] + np.arange(FRAGMENT)
    word = found.words.starts.searchsorted(characters, side="right") - 1
    return np.where(characters < np.append(found.words.ends, 0)[word], word, -1)


def _word_clues(text: str, found: Extraction, weights: Doubles) -> list[Clue]:
    words, places = found.words, found.strings.places
    count = words.strings.searchsorted(_SUBJECT, side="right")
    spans: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    totals: defaultdict[int, float] = defaultdict(float)
    for word, string, start, end, weight in zip(
        words.hashes[:count].tolist(),
        words.strings.tolist(),
        (places[words.starts] - len(GAP)).tolist(),
        (places[words.ends - 1] + 1 - len(GAP)).tolist(),
        weights.tolist(),
        strict=False,
    ):
        totals[word] += weight
        if string == _TEXT:  # the subject's words are the text's first words too
            spans[word].append((start, end))
    return [
        Clue(text[slice(*spans[word][0])], weight, tuple(spans[word]))
        for word, weight in totals.items()
        if weight
    ]
