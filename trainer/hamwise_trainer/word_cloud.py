"""A picture of words, each as large as its weight."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font
from PIL import Image
from wordcloud import WordCloud

_FONT = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans-Bold.ttf"))
_MOST_WORDS = 80
_LONGEST_WORD = 24  # one longer word would shrink all the others to make room


def word_cloud(
    weights: Mapping[str, float], colours: Sequence[str], size: tuple[int, int] = (900, 560)
) -> bytes:
    """A PNG of `size` pixels on a transparent ground, always the same for the same words.

    Only a weight's magnitude counts. `colours` run from the strongest words to the weakest. Words in
    scripts that the font lacks are left out, and with no words the picture is blank.
    """
    glyphs = FT2Font(_FONT).get_charmap()
    drawable = [
        word
        for word, weight in weights.items()
        if weight and 0 < len(word.strip()) <= _LONGEST_WORD and all(ord(c) in glyphs for c in word)
    ]
    ranked = sorted(drawable, key=lambda word: -abs(weights[word]))[:_MOST_WORDS]
    colour = {word: colours[rank * len(colours) // len(ranked)] for rank, word in enumerate(ranked)}
    image = Image.new("RGBA", size)
    if ranked:
        # Finding room for a word costs time per pixel, so lay out at half size and draw at full size.
        cloud = WordCloud(
            font_path=_FONT,
            width=size[0] // 2,
            height=size[1] // 2,
            scale=2,
            mode="RGBA",
            background_color=None,
            color_func=lambda word, **_: colour[word],
            max_font_size=size[1] // 12,
            min_font_size=6,
            margin=5,
            prefer_horizontal=1,
            random_state=0,
        )
        image.paste(cloud.generate_from_frequencies({word: abs(weights[word]) for word in ranked}).to_image())
    png = io.BytesIO()
    image.save(png, "PNG")
    return png.getvalue()
