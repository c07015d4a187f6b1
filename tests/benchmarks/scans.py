"""Reading the labelled real scans, beside Tesseract at its defaults."""

import os
import resource
import subprocess
import time
from collections import Counter

from bocajarro_assets.scans.engine import read_picture
from tests.benchmarks.bench import table
from tests.support.scan_labels import errors, labels, pictures_of

OURS, AS_PRINTED, UPRIGHT = "Bocajarro", "Tesseract", "Tesseract, on pages that we set upright"


def tesseract(image, folder):
    """Its text and CPU time. One thread is its cheapest way to run."""
    image.save(folder / "scan.tiff", dpi=image.info["dpi"])
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    text = subprocess.run(
        ["tesseract", folder / "scan.tiff", "-", "-l", "spa"],
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        capture_output=True,
        check=True,
        text=True,
    ).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return text, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(folder, _size):
    totals = {name: Counter() for name in (OURS, AS_PRINTED, UPRIGHT)}
    for label in labels():
        read = {name: [] for name in totals}
        for image in pictures_of(label):
            started = time.process_time()
            reading = read_picture(image)
            text = " ".join(word.text for word in reading.words)
            read[OURS].append((text, time.process_time() - started))
            read[AS_PRINTED].append(theirs := tesseract(image, folder))
            upright = image.rotate(-90 * reading.turns, expand=True)
            read[UPRIGHT].append(tesseract(upright, folder) if reading.turns else theirs)
        for name, parts in read.items():
            words, numbers = errors(label, " ".join(text for text, _ in parts))
            totals[name].update(words=words, numbers=numbers, time=sum(each for _, each in parts))
    words = sum(label.words.total() for label in labels())
    numbers = sum(label.numbers.total() for label in labels())
    title = f"Scans: {len(labels())} pages, {words:,} words and {numbers:,} numbers"
    row = table(title, "Engine", "Words right", "Numbers right", "Errors", "CPU time")
    for name, total in totals.items():
        row(
            name,
            f"{1 - total['words'] / words:.1%}",
            f"{1 - total['numbers'] / numbers:.1%}",
            str(total["words"] + total["numbers"]),
            f"{total['time']:.1f} s",
        )
