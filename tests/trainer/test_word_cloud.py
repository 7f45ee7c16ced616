import io

from PIL import Image

from hamwise_trainer.word_cloud import word_cloud


def pixels(png):
    return {colour: count for count, colour in Image.open(io.BytesIO(png)).getcolors(100_000)}


def test_the_stronger_word_is_larger_and_has_the_first_colour():
    png = word_cloud({"lamp": -1, "palm": -9}, ["#ff0000", "#0000ff"], (401, 300))
    assert Image.open(io.BytesIO(png)).size == (401, 300)
    assert pixels(png)[255, 0, 0, 255] > pixels(png)[0, 0, 255, 255] > 0
    assert png == word_cloud({"lamp": 1, "palm": 9}, ["#ff0000", "#0000ff"], (401, 300))


def test_nothing_to_draw_gives_a_blank_picture():
    for weights in ({}, {"zero": 0, "发票": 2, "x" * 200: 1, " ": 1}):
        assert pixels(word_cloud(weights, ["red"], (40, 20))) == {(0, 0, 0, 0): 800}
