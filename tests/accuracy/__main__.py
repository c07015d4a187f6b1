"""Prints the table of docs/accuracy.md, and what was read wrongly."""

from tests.accuracy import mentions, relations

if __name__ == "__main__":
    figures = relations.measure() | mentions.measure()
    for name, share in figures.items():
        print(f"| {name} | {share} |")
    for name, share in figures.items():
        for each in sorted(map(str, share.wrong)):
            print(f"{name}, but for {each}")
