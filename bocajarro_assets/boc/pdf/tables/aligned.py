"""Tables that only the alignment of their words shows."""

from collections.abc import Iterator, Sequence

from bocajarro_assets.boc.pdf.hyphens import ends_mid_word
from bocajarro_assets.boc.pdf.sheets import LEADING, Line, PrintedRule, PrintedTable, PrintedWord
from bocajarro_assets.boc.pdf.tables.rows import (
    SplitLine,
    are_level,
    rows_of,
    runs_on,
    texts_by_column,
)
from bocajarro_assets.boc.pdf.tables.strips import (
    Span,
    Strip,
    flows,
    folded,
    is_figure,
    overlap,
    span_of,
    strips_of,
)

_FARTHEST_ROW = 4.5
"""In ems below the line before it."""
_LONGEST_CELL = 25
"""In lines."""
MAX_COLUMNS = 60


def with_aligned_tables(lines: Sequence[Line], rules: Sequence[PrintedRule]) -> list[Line]:
    """The lines are those of one column of text, or of the page's whole width."""
    found = []
    for run in _runs(strips_of(lines)):
        left, right = run[0].words[0].left, run[0].words[-1].right
        across = [rule for rule in rules if overlap((rule.left, rule.right), (left, right)) > 20]
        if (table := table_of(run, across)) and _is_no_prose(run, table):
            found.append((table, [line for strip in run for line in strip.lines]))
    return folded(lines, found)


def table_of(run: Sequence[Strip], rules: Sequence[PrintedRule] = ()) -> PrintedTable | None:
    columns = _columns(run)
    if not 1 < len(columns) <= MAX_COLUMNS:
        return None
    return PrintedTable(columns, rows_of([_split(strip, columns) for strip in run], rules))


def _runs(strips: list[Strip]) -> Iterator[list[Strip]]:
    """From a line with gaps, down over the lines that respect them."""
    done = start = 0
    while start < len(strips):
        if _is_other_matter(strips[start]) or not strips[start].gaps:
            start += 1
            continue
        end = end_of_run(strips, start)
        model = max(strips[start:end], key=lambda strip: len(strip.gaps))
        is_caption = len(model.gaps) > 2 * len(strips[start].gaps) and (
            strips[start].phrases[0].text.endswith(":")
        )
        if not is_caption and sum(bool(strip.gaps) for strip in strips[start:end]) > 1:
            yield strips[_top(strips, start, model, done) : end]
            done = start = end
        else:
            start += 1


def _is_other_matter(strip: Strip) -> bool:
    return any(line.is_block or line.numbered for line in strip.lines)


def end_of_run(strips: Sequence[Strip], start: int) -> int:
    """After the last line with gaps, and what hangs right under it."""
    model = last = figured = strips[start]
    end, loose = start + 1, 0
    for place in range(start + 1, len(strips)):
        above, strip = strips[place - 1], strips[place]
        drop = (above.baseline - strip.baseline) / min(above.size, strip.size)
        if _is_other_matter(strip) or drop > _FARTHEST_ROW or loose > _LONGEST_CELL:
            break
        if _shares_gaps(strip, model) or _shares_gaps(strip, last):
            if not _hangs(strip, above) and _is_new_head(strip, strips[start], figured):
                break
            model = strip if len(strip.gaps) >= len(model.gaps) else model
            figured = max(strip, figured, key=lambda each: len(each.figures))
            last, end, loose = strip, place + 1, 0
        elif not _respects(strip, model):
            break
        elif end == place and _hangs(strip, above):
            end, loose = place + 1, loose + 1
        else:
            loose += 1 if _hangs(strip, above) else _LONGEST_CELL // 2
    return end


def _hangs(strip: Strip, above: Strip) -> bool:
    return above.baseline - strip.baseline < LEADING * max(strip.size, above.size)


def _shares_gaps(strip: Strip, other: Strip) -> bool:
    fewer, more = sorted((strip.gaps, other.gaps), key=len)
    shared = sum(any(overlap(gap, each) > 0 for each in more) for gap in fewer)
    return shared > len(fewer) / 2


def _respects(strip: Strip, model: Strip) -> bool:
    """Whether no piece of it reaches from one of the model's cells to the next."""
    return not any(
        piece.left < left and right < piece.right
        for piece in strip.pieces
        for left, right in model.gaps
    )


def _is_new_head(strip: Strip, first: Strip, row: Strip) -> bool:
    """The first head again, or words alone in most places where the rows have figures."""
    if row is first or strip.figures or ends_mid_word(strip.phrases[0].text):
        return False
    over = [any(overlap(span_of(one), each) > 0 for one in strip.phrases) for each in row.figures]
    repeats = [each.text for each in strip.words] == [each.text for each in first.words]
    return repeats or sum(over) > len(over) / 2


def _top(strips: list[Strip], start: int, model: Strip, floor: int) -> int:
    """A head's tall cells, or a first cell that wraps, may begin above the first line with gaps."""
    top = start
    is_head = not strips[start].figures
    while top > max(floor, start - 3) and _hangs(strips[top], strips[top - 1]):
        above = strips[top - 1]
        closed = above.words[-1].text.endswith((":", "."))
        if _is_other_matter(above) or closed or not _respects(above, model):
            return start
        if not is_head and not runs_on(above.words[-1].text, strips[top].words[0].text):
            break
        top -= 1
    return top


def _columns(run: Sequence[Strip]) -> list[Span]:
    """The fullest lines lay them out. A cell that spans two of them moves neither."""
    columns: list[Span] = []
    for strip in sorted(run, key=lambda strip: (-len(strip.phrases), strip.baseline)):
        for left, right in map(span_of, strip.phrases):
            met = [column for column in columns if overlap(column, (left, right)) > 0]
            if len(met) == 1:
                columns[columns.index(met[0])] = min(left, met[0][0]), max(right, met[0][1])
            elif not met and len(columns) <= MAX_COLUMNS:
                columns.append((left, right))
    columns.sort()
    kept = columns[:1]
    for column in columns[1:]:
        if _are_two(kept[-1], column, run):
            kept.append(column)
        else:
            kept[-1] = kept[-1][0], column[1]
    return [part for column in kept for part in _crowded(column, run)]


def _crowded(column: Span, run: Sequence[Strip]) -> list[Span]:
    """Codes may stand little more than a space before the next column, but do so in every row."""
    inside = [[each for each in s.pieces if overlap(span_of(each), column) > 0] for s in run]
    coded = [pieces for pieces in inside if pieces and is_figure(pieces[0].text)]
    following = [pieces[1] for pieces in coded if pieces[1:]]
    if len(following) > max(1, len(run) / 8) and all(each.text[0].isalnum() for each in following):
        end, start = max(each[0].right for each in coded), min(each.left for each in following)
        crossing = sum(each.left < end and start < each.right for line in inside for each in line)
        if column[0] < end < start < column[1] and crossing <= 1:
            return [(column[0], end), *_crowded((start, column[1]), run)]
    return [column]


def _are_two(one: Span, other: Span, run: Sequence[Strip]) -> bool:
    """Not if no row fills both, as with a head beside its figures, nor if most lines join them."""
    parted = joined = 0
    above, before = run[0], set[tuple[bool, bool]]()
    for strip in run:
        spans = map(span_of, strip.pieces)
        met = {(overlap(one, span) > 0, overlap(other, span) > 0) for span in spans}
        beside = before if are_level(above, strip) else set()
        joined += (True, True) in met
        parted += met | beside >= {(True, False), (False, True)}
        above, before = strip, met
    return parted > joined / 2


def _split(strip: Strip, columns: Sequence[Span]) -> SplitLine:
    texts = [""] * len(columns)
    for piece in strip.pieces:
        column = _column_of(piece, columns)
        texts[column] = f"{texts[column]} {piece.text}".lstrip()
    return SplitLine(texts, strip.baseline, strip.size)


def _column_of(piece: PrintedWord, columns: Sequence[Span]) -> int:
    """The first that it spans, or else the nearest."""
    shares = [overlap(span_of(piece), column) for column in columns]
    for place, (left, right) in enumerate(columns):
        if shares[place] >= min(piece.width, right - left) / 2:
            return place
    return shares.index(max(shares))


def _is_no_prose(run: Sequence[Strip], table: PrintedTable) -> bool:
    """Text in columns, a form and an outline line up too, and so do loose lines by chance."""
    columns = texts_by_column(table.rows)
    cells = [text for texts in columns for text in texts]
    gapped = [strip for strip in run if strip.gaps]
    has_figures = any(2 * sum(map(is_figure, texts)) >= len(texts) > 0 for texts in columns)
    mid_sentence = any(text[0].islower() or text.endswith(",") for text in cells)
    is_loose = all(strip.is_stretched for strip in gapped) and (mid_sentence or not has_figures)
    codes = [span_of(strip.phrases[0]) for strip in gapped if is_figure(strip.phrases[0].text)]
    steps = len(columns) > 2 or any(overlap(code, codes[0]) < 0 for code in codes)
    is_outline = steps and all(len(strip.gaps) == 1 for strip in gapped)
    is_form = 2 * sum(text.endswith(":") for text in cells) > len(cells)
    in_columns = all(map(flows, columns)) or (not has_figures and _is_text_in_columns(table))
    if is_loose or is_outline or is_form or in_columns:
        return False
    full = sum(sum(map(bool, row)) > 1 for row in table.rows)
    return full > 2 or (full == 2 and (has_figures or len(columns) > 2))


def _is_text_in_columns(table: PrintedTable) -> bool:
    """Its rows start in the middle of sentences, or text flows in columns of one width."""
    starts = [next(cell[0] for cell in row if cell) for row in table.rows]
    *_, second, widest = sorted(right - left for left, right in table.columns)
    are_twins = second > 0.9 * widest and any(map(flows, texts_by_column(table.rows)))
    return are_twins or 2 * sum(text[0].islower() for text in starts) > len(starts)
