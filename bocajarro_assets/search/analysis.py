"""How Spanish text becomes the terms of the index."""

from unicodedata import normalize

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from bocajarro_assets.boc.markdown import SCANNED_MARKER, plain_text
from bocajarro_assets.boc.spanish import fold

# Accents go before stemming, or a word typed without them could have another stem.
SPANISH = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("spanish"))
    .build()
)
_SHORTEST_SINGULAR = 3


def searchable(markdown: str | None) -> str:
    # The tokenizer would end a word at a combining accent.
    return normalize("NFC", SCANNED_MARKER.sub("", plain_text(markdown or "")))


def stems(text: str) -> list[str]:
    return SPANISH.analyze(text)


def stems_in_both_numbers(word: str) -> list[str]:
    """Snowball parts some singulars from their plurals: vía, vías; juez, jueces; interés."""
    word = "".join(filter(str.isalnum, fold(word)))
    forms = [word]
    if word.isalpha() and len(word) >= _SHORTEST_SINGULAR:
        forms.append(word + "s" if word[-1] in "aeiou" else word + "es")
        forms.append(word[:-1] + "ces" if word.endswith("z") else word)
        singulars = [word.removesuffix("s"), word.removesuffix("es")]
        singulars.append(word[:-3] + "z" if word.endswith("ces") else word)
        forms += [each for each in singulars if len(each) >= _SHORTEST_SINGULAR]
    return list(dict.fromkeys(stems(" ".join(forms))))
