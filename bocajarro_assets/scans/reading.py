"""Reading the pictures of a PDF side by side, and keeping each result as it comes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.util import find_spec

from bocajarro_assets.boc.pdf.readings import Legibility, Picture, Reading
from bocajarro_assets.scans.tables import keep_reading
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive

HOW_TO_INSTALL = "install the `ocr` extra, with `pip install '.[ocr]'` in a checkout"
_LIBRARIES = ("rapidocr", "onnx", "onnxruntime", "cv2")


def is_installed() -> bool:
    return all(map(find_spec, _LIBRARIES))


def can_read(settings: Settings) -> bool:
    return settings.read_scans and is_installed()


def read_and_keep(
    archive: Archive, url: str, content: bytes, pictures: Sequence[Picture]
) -> Iterator[None]:
    """Yields once each picture is kept. A kill loses only those being read at that moment."""
    with ThreadPoolExecutor(archive.settings.worker_count) as pool:
        try:
            tasks = [pool.submit(_read_one, archive, url, content, each) for each in pictures]
            for task in as_completed(tasks):
                yield task.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _read_one(archive: Archive, url: str, content: bytes, picture: Picture) -> None:
    from bocajarro_assets.boc.pdf.pictures import PictureTooLarge, draw_picture
    from bocajarro_assets.scans.engine import DPI, read_picture

    try:
        reading = read_picture(draw_picture(url, content, picture, DPI))
    except PictureTooLarge as error:
        reading = Reading(Legibility.ILLEGIBLE, cause=str(error))
    with archive.write() as connection:
        keep_reading(connection, picture.digest, reading)
