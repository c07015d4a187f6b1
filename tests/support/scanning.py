"""Finding a phrase by reading the text, with none of the index's code."""

import re
import unicodedata


def plain_words(text):
    """With a space on each side of each word."""
    text = unicodedata.normalize("NFD", text.lower()).replace("n\u0303", "ñ")
    text = re.sub("[\u0300-\u036f]", "", text)
    text = re.sub(r"(?<=\d)\.(?=\d\d\d(?!\d))", "", text)
    return f" {' '.join(re.findall('[a-zñ]+|[0-9]+', text))} "


def scanner(rows):
    """Gives the ids of the rows whose title, issuer or body has a phrase."""
    fields = ("title", "issuer", "body")
    texts = {row["id"]: "|".join(plain_words(row[name] or "") for name in fields) for row in rows}

    def scan(phrase):
        sought = plain_words(phrase)
        return sorted(identifier for identifier, text in texts.items() if sought in text)

    return scan
