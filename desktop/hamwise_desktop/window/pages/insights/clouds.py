"""Word clouds, drawn in a process of their own: their libraries would stay in the window's memory."""

import multiprocessing
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection

from hamwise_trainer.errors import HamwiseError

SIZE = (900, 520)
_INKS = ("#000000ff", "#000000d8", "#000000b0")  # only the opacity counts: the window tints them


def draw_clouds(weights: Sequence[Mapping[str, float]]) -> list[bytes]:
    """A PNG for each set of words. It takes seconds, so call it off the window's thread."""
    context = multiprocessing.get_context("spawn")  # a fork would copy Qt's threads' locks
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=_draw, args=(weights, writer), daemon=True)
    with reader:
        with writer:
            process.start()
        try:
            return [reader.recv_bytes() for _ in weights]
        except EOFError as error:
            raise HamwiseError("The word cloud could not be drawn.") from error
        finally:
            process.join()


def _draw(weights: Sequence[Mapping[str, float]], writer: Connection) -> None:
    from hamwise_trainer.word_cloud import word_cloud

    for words in weights:
        writer.send_bytes(word_cloud(words, _INKS, SIZE))
