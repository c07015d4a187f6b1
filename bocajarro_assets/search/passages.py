"""Cutting a text into the passages by which it is ranked and from which it is quoted."""

from collections.abc import Iterator

LENGTH = 1200
"""In characters: about 200 words, which is a provision of middling length."""
_LONGEST = LENGTH * 3 // 2
_PROVISIONS = ("\nArtículo ", "\nDisposición ", "\nANEXO")


def passages(text: str) -> Iterator[tuple[int, str]]:
    """Where each starts, and its text. Together they are the whole."""
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= _LONGEST else _end(text, start)
        yield start, text[start:end]
        start = end


def _end(text: str, start: int) -> int:
    """Before a provision if it can, or else with a paragraph, a sentence or a word."""
    provision = max(text.rfind(each, start + LENGTH // 3, start + _LONGEST) for each in _PROVISIONS)
    if provision > 0:
        return provision
    ends = (text.rfind(each, start + LENGTH // 2, start + LENGTH) for each in ("\n", ". ", " "))
    return next((end + 1 for end in ends if end > 0), start + LENGTH)
