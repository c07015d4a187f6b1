"""What an article's text does to other acts: its repeal clauses, amendments and corrections.

Only the enacting part counts. A preamble, the facts of a case and quoted wording merely cite.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bocajarro_assets.boc.citations import clauses
from bocajarro_assets.boc.citations.clauses import Effect, Objects
from bocajarro_assets.boc.citations.record import POSITION, Citation, Relation
from bocajarro_assets.boc.citations.verbs import Verb, may_change, own_verbs
from bocajarro_assets.boc.provisions import Provision, provision_at, split_provisions
from bocajarro_assets.boc.provisions.headings import OPERATIVE, RUBRIC, heading_lines
from bocajarro_assets.boc.provisions.numerals import CARDINAL, NUMERAL, ORDINAL
from bocajarro_assets.boc.provisions.quotations import Quotations

_PARAGRAPH = re.compile(r"[^\n]+(?:(?<![.:;])\n(?=[a-záéíóú(]{2}|\d+/)[^\n]+)*")
_MARKER = re.compile(
    r"[\s#>|]*(?:(?i:art[íi]culo|base|disposici[óo]n \w+)"
    rf"(?: {NUMERAL})? ?[.:\-–—]+(?!\d) ?)?"
    r"(?P<item>(?:\d{1,3}\\?\.?[ºª][.)\-]*\s*"
    rf"|(?:\d{{1,3}}(?:\.\d\d?)*|[a-zñA-Z]|{ORDINAL}|{CARDINAL})"
    r" ?\\?[.)\-–—]+(?!\d)\s*|\\?[-–—•·]\s*){0,2})"
)
_FULL_STOP = re.compile(r"(?<![ .][A-Z])(?<!\bart)(?<!\bn[úu]m)(?<!Sra)(?<!Dña)\. +(?=[A-ZÁÉ])")
_STILL_APPLIES = re.compile(
    r"(?i)(?:mant[ie]|continu|continú|conserv|seguir|sigue|permanec|subsist|qued)\w*,? [^.]{0,40}"
    r"(?:vig[eo]|aplica)|se except[uú]a|exceptuad[oa]s|no (?:se \w+|afect|alcanz|result|qued)"
)
# An entry of a list has no verb but those of the titles that it quotes.
_PREDICATE = re.compile(r"^(?:(?!\b(?:que|cual)\b).)*\b\w+rán?\b|, (?:se )?\w+rán?\b")
_SPARED = re.compile(r"(?i)no obstante|sin embargo|las? que se|asimismo, (?:se )?(?:mant|contin)")
_THE_SAME = re.compile(r"(?i)\b(?:dich|citad|mencionad|referid|mism|anterior)\w*|\bsus?\b")
_ANOTHER_ACT = re.compile(
    r"(?i)\b(?:del?|en|al?) (?:el |la |est[ae] |presente ){0,2}"
    r"(?:ley|decreto|orden|real|código|estatuto|resolución)\b(?! citad| mencionad|,|:|$)"
)
_PLACE = re.compile(r"(?i)^(?:en la )?página [\d.]+,? ")
_RECITALS = ("preambulo", "antecedente", "fundamento", "exponendo")
_LONGEST_SENTENCE = 6000
_LONGEST_WORDING = 300


@dataclass(frozen=True, slots=True)
class _Sentence:
    start: int
    words: str
    acts: list[Citation]

    def part(self, start: int, end: int) -> "_Sentence":
        acts = [act for act in self.acts if start <= act.position - self.start < end]
        return _Sentence(self.start + start, self.words[start:end], acts)

    @property
    def lead(self) -> str:
        """What comes before the first act."""
        return self.words[: self.acts[0].position - self.start] if self.acts else self.words

    def governed(self, objects: Objects, preface: str) -> list[Effect]:
        at = 0
        for act in self.acts:
            objects.read(self.words[at : act.position - self.start], act)
            at = act.end - self.start
        return objects.finish(self.words[at:], preface)


@dataclass(frozen=True, slots=True)
class _List:
    """A verb whose objects come in the paragraphs below it."""

    relation: Relation
    preface: str = ""
    act: Citation | None = None
    """The act whose provisions are listed, if that is what they are."""
    opened_by: str = ""
    """The style of the paragraph that has the verb, such as "0." or "a)"."""
    style: str | None = None
    """That of its first entry."""


def find_changes(text: str, acts: list[Citation], amended: Citation | None) -> list[Citation]:
    """Set the relations of the text's `acts`, and return a citation for each further change.

    Those are the clauses that leave the act understood, as "Dos. Se modifica el artículo 5" does.
    `amended` is the act that the title modifies or corrects, if there is just one.
    """
    if not (acts or amended) or not may_change(text):
        return []
    reader = _Reader(text, acts, amended)
    for provision, start, end in _enacting_paragraphs(text):
        reader.read(provision, start, end)
    return reader.understood


def _enacting_paragraphs(text: str) -> Iterator[tuple[Provision | None, int, int]]:
    provisions = split_provisions(text)
    formulas = (line for line in heading_lines(text) if line.kind == RUBRIC)
    own = (each for each in provisions if each.anchor.startswith(("articulo", "disposicion")))
    start = next((each.start for each in own), None)
    if start is None:
        start = next((line.end for line in formulas if line.number == OPERATIVE), 0)
    for paragraph in _PARAGRAPH.finditer(text, start):
        provision = provision_at(provisions, paragraph.start())
        anchor = provision.anchor if provision else ""
        # An annex changes other acts only where it is a regulation with closing provisions.
        if not anchor.startswith((*_RECITALS, "anexo")) or "disposicion" in anchor:
            yield provision, *paragraph.span()


class _Reader:
    def __init__(self, text: str, acts: list[Citation], amended: Citation | None) -> None:
        quoted = Quotations(text)
        self._printed, self._text = text, quoted.masked()
        self._acts = [act for act in acts if act.position not in quoted]
        self._amended = amended
        self._provision: Provision | None = None
        self._topic = amended  # The act that a clause which names none is about.
        self._list: _List | None = None
        self._style = ""
        self._repeals_unnamed = False  # The last clause repealed "whatever opposes this law".
        self._repealed: list[Citation] = []  # Wholly, by the provision being read.
        self.understood: list[Citation] = []

    def read(self, provision: Provision | None, start: int, end: int) -> None:
        if provision is not self._provision:
            self._provision, self._topic, self._list = provision, self._amended, None
            self._repealed, self._repeals_unnamed = [], False
        first, last = (bisect_left(self._acts, each, key=POSITION) for each in (start, end))
        is_heading = provision is not None and provision.start == start and first < last
        is_pending = self._list or self._topic or self._repeals_unnamed
        if not (is_pending or is_heading or may_change(self._text[start:end])):
            return
        marker = _MARKER.match(self._text, start, end)
        self._follow_list(marker["item"] if marker else "")
        at, listed = marker.end() if marker else start, self._list
        for stop in (*_FULL_STOP.finditer(self._text, at, end), None):
            until = min(stop.start() if stop else end, at + _LONGEST_SENTENCE)
            first, last = (bisect_left(self._acts, each, key=POSITION) for each in (at, until))
            words = self._text[at:until].replace("\n", " ").rstrip()
            sentence = _Sentence(at, words, self._acts[first:last])
            if is_heading and sentence.acts and not sentence.lead.strip():
                self._topic = sentence.acts[0]  # "Artículo 3. Ley 2/1999, de faros."
            self._sentence(sentence, listed)
            at, listed = stop.end() if stop else end, None

    def _follow_list(self, marker: str) -> None:
        """A list of "a)" and "b)" under paragraph "1." ends at paragraph "2."."""
        self._style = re.sub(r"[a-zA-Zñáéíóú]+", "a", re.sub(r"\d+", "0", marker.strip()))
        if self._list and self._list.style is None:
            self._list = replace(self._list, style=self._style)
        elif self._list and self._style and self._list.style != self._style == self._list.opened_by:
            self._list = None

    def _sentence(self, sentence: _Sentence, listed: _List | None) -> None:
        words, offset = sentence.words, sentence.start
        verbs = own_verbs(
            words, [(act.position - offset, act.end - offset) for act in sentence.acts]
        )
        if not verbs:
            if not (listed or self._list or self._repealed or self._repeals_unnamed):
                return  # There is no clause for it to carry on or to limit.
            if _is_reprieve(sentence):
                self._spare(sentence)
            elif _PREDICATE.search(words):
                self._list = None if words.endswith(":") else self._list
            elif listed:
                self._item(listed, sentence)
            elif self._repeals_unnamed and (start := clauses.particulars_start(words)):
                verb = Verb(Relation.REPEALS, 0, 0, is_plural=True, needs_part=False, is_noun=True)
                self._clause(verb, sentence, sentence.part(start, len(words)), "", is_subject=False)
            return
        before = sentence.part(0, verbs[0].start)
        if words[verbs[0].start : verbs[0].end].lower() == "donde dice":
            if self._amended and not sentence.acts:
                self._understand(self._amended.relation, _PLACE.sub("", before.words), sentence)
            return
        if clauses.names_part(before.lead) or (before.acts and clauses.starts_object(before.lead)):
            # "El artículo 5 de la Ley… queda derogado"
            after = sentence.part(verbs[0].end, len(words))
            self._clause(verbs[0], sentence, before, after.words, is_subject=True)
            return
        preface = clauses.after_generalities(before.words) or ""
        for verb, following in zip(verbs, [*verbs[1:], None], strict=True):
            objects = sentence.part(verb.end, following.start if following else len(words))
            if following and not objects.acts and clauses.names_part(objects.words):
                # "Se modifica el artículo 4 y se añade un artículo 5 a la Ley…"
                last = sentence.part(verbs[-1].end, len(words))
                shared = last.governed(Objects(Relation.MODIFIES, plural=False), "")
                self._topic = shared[0].act if shared else self._topic
            self._clause(verb, sentence, objects, preface, is_subject=False)

    def _clause(
        self, verb: Verb, sentence: _Sentence, named: _Sentence, preface: str, *, is_subject: bool
    ) -> None:
        """`named` is the part of the sentence that says what the verb acts on."""
        if verb.needs_part and not clauses.has_part(sentence.words if is_subject else named.words):
            return
        preface = (
            f"{sentence.words[verb.start : verb.end]} {preface}"  # "Queda, en parte, derogada"
        )
        is_loose = verb.relation is not Relation.MODIFIES and not (verb.is_noun or is_subject)
        effects = named.governed(
            Objects(verb.relation, plural=verb.is_plural, loose=is_loose), preface
        )
        for effect in effects:
            if is_subject and not effect.provisions and not clauses.has_exception(preface):
                effect.provisions = clauses.its_provisions(preface)
            self._record(effect, sentence)
        if not effects:
            self._understand(verb.relation, named.lead, sentence)
        self._list = None
        self._repeals_unnamed = verb.relation is Relation.REPEALS and not (
            named.acts or clauses.has_exception(named.words)
        )
        is_open = sentence.words.endswith(":") or not named.words.strip(" .")
        if not is_open or clauses.has_exception(named.words + (preface if is_subject else "")):
            return  # After an exception, what follows is what is spared.
        if effects and verb.relation is Relation.REPEALS:
            self._list = _List(Relation.REPEALS_PART, act=effects[-1].act, opened_by=self._style)
        elif not (effects or named.acts or verb.needs_part or clauses.provisions_in(named.words)):
            rest = clauses.after_generalities(named.words)
            limits = re.sub(r"(?i)siguientes?( \w+)? ?:", "", named.words if rest is None else rest)
            self._list = _List(verb.relation, f"{preface} {limits}", opened_by=self._style)

    def _item(self, listed: _List, sentence: _Sentence) -> None:
        objects = Objects(listed.relation, plural=True, item=True)
        effects = sentence.governed(objects, listed.preface)
        for effect in effects:
            self._record(effect, sentence)
        if effects:
            lists_parts = sentence.words.endswith(":") and not clauses.has_exception(sentence.words)
            self._list = replace(listed, act=effects[-1].act if lists_parts else None)
        elif listed.act and not sentence.acts:
            self._topic = listed.act
            self._understand(listed.relation, sentence.words, sentence)

    def _record(self, effect: Effect, sentence: _Sentence) -> None:
        self._topic = act = effect.act
        self._state(act, effect.relation, effect.provisions, sentence)
        if effect.relation is Relation.REPEALS:
            self._repealed.append(act)

    def _understand(self, relation: Relation, lead: str, sentence: _Sentence) -> None:
        """A change to the act under discussion, if the words name any of its provisions."""
        lead = clauses.own_words(lead)
        if relation is Relation.REPEALS:
            relation = Relation.REPEALS_PART
            if clauses.is_limited(sentence.words) and _THE_SAME.search(lead):
                self._spare(sentence)
        if self._topic is None or not clauses.names_part(lead) or _ANOTHER_ACT.search(lead):
            return
        if provisions := clauses.provisions_in(lead, annexed=self._topic.annexed):
            at = sentence.words.find(lead) + len(lead) - len(lead.lstrip())
            printed = self._printed[sentence.start + at :][: len(lead.strip(" .,"))]
            act = replace(self._topic, field="body", follows=False)
            act.position, act.text = sentence.start + at, printed[:_LONGEST_WORDING]
            self._state(act, relation, provisions, sentence)
            self.understood.append(act)

    def _state(
        self, act: Citation, relation: Relation, provisions: list[str], sentence: _Sentence
    ) -> None:
        act.relation, act.provisions = relation, tuple(provisions)
        act.passage = self._provision.anchor if self._provision else None
        printed = self._printed[sentence.start : sentence.start + len(sentence.words)]
        act.wording = " ".join(printed.replace("\\", "").split())
        if len(act.wording) > _LONGEST_WORDING:
            act.wording = act.wording[:_LONGEST_WORDING].rpartition(" ")[0] + "…"

    def _spare(self, sentence: _Sentence) -> None:
        """A later "su artículo 5 sigue en vigor" makes the repeal above it a partial one."""
        self._list = None
        if not clauses.has_part(re.sub("(?i)(?:apartado|párrafo) anterior", "", sentence.words)):
            return
        named = {act.identity for act in sentence.acts}
        refers = _THE_SAME.search(sentence.words) or _SPARED.match(sentence.words)
        for act in self._repealed:
            if act.identity in named or (refers and not named):
                act.relation = Relation.REPEALS_PART


def _is_reprieve(sentence: _Sentence) -> bool:
    """Not so an entry of a list, "d) La Ley…, salvo el artículo 5, que sigue vigente"."""
    still = _STILL_APPLIES.search(sentence.words)
    if still is None:
        return False
    before = sentence.part(0, still.start())
    is_aside = (
        clauses.has_exception(before.words)
        or before.words.endswith(("que ", "que se "))
        or re.match(r"\w+ndo", still[0])
    )
    return not (before.acts and is_aside)
