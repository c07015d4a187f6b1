"""Reading an invented picture, however it was scanned."""

import random

import pytest
from PIL import Image, ImageDraw, ImageOps

from bocajarro_assets.boc.pdf.readings import Legibility
from bocajarro_assets.scans import engine
from tests.support.scanned_pdfs import GRANTS, TITLE, table_picture

WORDS = sorted([*TITLE.split(), *(word for row in GRANTS for cell in row for word in cell.split())])


def with_dark_heading(picture):
    band = (40, 140, 1628, 226)
    picture.paste(ImageOps.invert(picture.crop(band)), band)
    return picture


def speckled(picture):
    chance = random.Random(1)
    for _ in range(400):
        picture.putpixel((chance.randrange(picture.width), chance.randrange(picture.height)), 0)
    return picture


def faxed(picture):
    small = picture.resize((picture.width * 2 // 3, picture.height * 2 // 3))
    return small.point(lambda shade: 255 * (shade > 150)).resize(picture.size)


COPIES = {
    "clean": (lambda picture: picture, 0),
    "sideways": (lambda picture: picture.rotate(90, expand=True), 1),
    "upside down": (lambda picture: picture.rotate(180), 2),
    "sideways the other way": (lambda picture: picture.rotate(270, expand=True), 3),
    "askew": (lambda picture: picture.rotate(2.5, Image.BICUBIC, True, fillcolor=255), 0),
    "faint on grey paper": (lambda picture: picture.point(lambda shade: 105 + shade * 0.4), 0),
    "white on black": (with_dark_heading, 0),
    "speckled": (speckled, 0),
    "200 dpi": (faxed, 0),
}


@pytest.mark.parametrize("copy", COPIES)
def test_every_word_and_amount_is_read(copy):
    spoil, turns = COPIES[copy]
    reading = engine.read_picture(spoil(table_picture()))
    assert (reading.legibility, reading.turns) == (Legibility.READ, turns)
    assert sorted(word.text for word in reading.words) == WORDS


def test_a_drawing_gives_no_text():
    picture, chance = Image.new("L", (700, 500), 255), random.Random(2)
    for _ in range(60):
        x, y = chance.randrange(700), chance.randrange(500)
        corners = [(x + chance.randrange(-30, 30), y + chance.randrange(-30, 30)) for _ in range(4)]
        ImageDraw.Draw(picture).line(corners, 0, 3)
    reading = engine.read_picture(picture)
    assert (reading.legibility, reading.words) == (Legibility.ILLEGIBLE, ())


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (600, 400)])
def test_blank_paper_lacks_no_text(size):
    assert engine.read_picture(Image.new("L", size, 250)).legibility is Legibility.BLANK


def test_a_black_picture_is_not_taken_for_blank_paper():
    assert engine.read_picture(Image.new("L", (600, 400), 10)).legibility is Legibility.ILLEGIBLE


def test_a_picture_that_takes_too_long_is_given_up_with_the_cause(monkeypatch):
    monkeypatch.setattr(engine, "MAX_SECONDS", 0)
    reading = engine.read_picture(table_picture())
    assert (reading.legibility, reading.cause) == (
        Legibility.ILLEGIBLE,
        "reading it takes over 0 s",
    )


def test_the_grain_of_a_photograph_is_not_read_blot_by_blot(monkeypatch):
    chance, guesses, recognize = random.Random(3), [], engine.recognize
    monkeypatch.setattr(
        engine, "recognize", lambda *phrase: guesses.append(1) or recognize(*phrase)
    )
    grain = Image.frombytes(
        "L", (120, 120), bytes(255 * (chance.random() > 0.08) for _ in range(120**2))
    )
    reading = engine.read_picture(grain.resize((1560, 1560), Image.NEAREST))
    assert (reading.legibility, reading.words) == (Legibility.ILLEGIBLE, ()) and len(guesses) <= 20
