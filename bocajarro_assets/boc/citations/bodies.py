"""What an article's text does to other acts: its repeal clauses, amendments and corrections.

Only the enacting part counts. A preamble, the facts of a case and quoted wording merely cite.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bocajarro_assets.boc.citations import clauses
from bocajarro_assets.boc.citations.clauses import Effect, Objects
from bocajarro_assets.boc.citations.enacting import PARAGRAPH, enacting_parts, reach_of
from bocajarro_assets.boc.citations.limits import (
    OPENING_EXCEPTION,
    has_exception,
    has_predicate,
    is_limited,
)
from bocajarro_assets.boc.citations.record import POSITION, Citation, Relation
from bocajarro_assets.boc.citations.sentences import ANOTHER_ACT, Sentence
from bocajarro_assets.boc.citations.verbs import ANNOUNCES_WORDING, Verb, may_change, own_verbs
from bocajarro_assets.boc.provisions import Provision
from bocajarro_assets.boc.provisions.numerals import CARDINAL, NUMERAL, ORDINAL
from bocajarro_assets.boc.provisions.quotations import Quotations

_MARKER = re.compile(
    r"[\s#>|]*(?:(?i:art[íi]culo|base|disposici[óo]n \w+)"
    rf"(?: {NUMERAL})? ?[.:\-–—]+(?!\d) ?)?"
    r"(?P<item>(?:\d{1,3}\\?\.?[ºª][.)\-]*\s*"
    rf"|(?:\d{{1,3}}(?:\.\d\d?)*|[a-zñA-Z]|[IVX]{{2,4}}|{ORDINAL}|{CARDINAL})"
    r" ?\\?[.)\-–—]+(?!\d)\s*|\\?[-–—•·]\s*){0,2})"
)
_FULL_STOP = re.compile(
    r"\.(?<![ .][A-Z]\.)(?<!\bart\.)(?<!\bn[úu]m\.)(?<!Dña\.)"
    r"(?<!\b[SD]r\.)(?<!\b[SD]ra\.)(?<!Ilm[oa]\.)(?<!Excm[oa]\.)(?<!Avda\.) +(?=[A-ZÁÉ])"
)
_SPARED = re.compile(
    r"(?i)no obstante|sin embargo|las? que se|asimismo, (?:se )?(?:mant|contin)|.*derogación"
)
_ALL_THAT = re.compile(
    r"(?i)\b(?:todo ello|tod[ao]s ell[ao]s|^(?:y )?ello|en (?:ambos|todos los) casos)\b"
)
# "Las normas dictadas en desarrollo de las siguientes leyes:" are not those laws.
_OF_THE_FOLLOWING = re.compile(r"(?i)\b(?:a|de|en|con|por)(?: l[ao]s (?:\w+ )?siguientes.*)?:$")
_WHOLE_ACTS = re.compile(r"(?i)(?:normas|disposiciones|leyes) [yo] | [yo] (?:normas|disposiciones)")
_THE_SAME = re.compile(r"(?i)\b(?:dich|citad|mencionad|referid|mism|anterior)\w*|\bsus?\b")
_PLACE = re.compile(r"(?i)^(?:en la )?página [\d.]+,? ")
_LONGEST_SENTENCE = 6000
_LONGEST_WORDING = 300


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
    limited_by: str | None = None
    """That of a subheading, such as "2. Parcialmente:", which limits the entries below it."""


def find_changes(text: str, acts: list[Citation], amended: Citation | None) -> list[Citation]:
    """Set the relations of the text's `acts`, and return a citation for each further change.

    Those are the clauses that leave the act understood, as "Dos. Se modifica el artículo 5" does.
    `amended` is the act that the title modifies or corrects, if there is just one.
    """
    if not may_change(text if amended else text[: reach_of(text, acts)]):
        return []
    quoted = Quotations(text)
    acts = [act for act in acts if act.position not in quoted]
    masked, understood = quoted.masked(), []
    for provision, start, end in enacting_parts(text, quoted, None if amended else acts):
        reader = _Reader(text, masked, _between(acts, start, end), amended, provision)
        understood += reader.read(start, end)
    return understood


def _between(acts: list[Citation], start: int, end: int) -> list[Citation]:
    return acts[bisect_left(acts, start, key=POSITION) : bisect_left(acts, end, key=POSITION)]


def _weaken(repealed: list[Citation], named: Sequence[Citation] = ()) -> None:
    """Make whole repeals partial: those of the `named` acts, or with none, all."""
    identities = {act.identity for act in named}
    for act in repealed:
        if not named or act.identity in identities:
            act.relation = Relation.REPEALS_PART


class _Reader:
    """Reads one provision. `text` is the `printed` one with its quotations masked."""

    def __init__(
        self,
        printed: str,
        text: str,
        acts: list[Citation],
        amended: Citation | None,
        provision: Provision | None,
    ) -> None:
        self._printed, self._text, self._acts = printed, text, acts
        self._amended, self._provision = amended, provision
        self._topic = amended  # The act that a clause which names none is about.
        self._list: _List | None = None
        self._style = ""
        self._wording_by: str | None = None  # The style of a clause whose new wording is unquoted.
        self._repeals_unnamed = False  # The last clause repealed "whatever opposes this law".
        self._repealed: list[Citation] = []  # Wholly.
        self._understood: list[Citation] = []

    def read(self, start: int, end: int) -> list[Citation]:
        """Returns the changes that leave the act understood."""
        for paragraph in PARAGRAPH.finditer(self._printed, start, end):
            start, end = paragraph.span()
            is_pending = self._list or self._topic or self._repeals_unnamed
            if not is_pending and start > self._acts[-1].position:
                break
            is_first = self._provision is not None and self._provision.start == start
            is_heading = is_first and bool(_between(self._acts, start, end))
            words = self._text[start:end]
            if is_pending or is_heading or may_change(words):
                self._paragraph(start, end, is_heading=is_heading)
            # Old texts print the wording that they give a provision with no quotation marks.
            if (
                ":" in words[-2:]
                and ANNOUNCES_WORDING.search(words[-60:])
                and clauses.has_part(words)
                and "_" not in self._text[end : end + 12]
            ):
                self._wording_by = self._style
        return self._understood

    def _paragraph(self, start: int, end: int, *, is_heading: bool) -> None:
        marker = _MARKER.match(self._text, start, end)
        self._follow_list(marker["item"] if marker else "")
        at, listed = marker.end() if marker else start, self._list
        for stop in (*_FULL_STOP.finditer(self._text, at, end), None):
            until = min(stop.start() if stop else end, at + _LONGEST_SENTENCE)
            words = self._text[at:until].replace("\n", " ").rstrip()
            sentence = Sentence(at, words, _between(self._acts, at, until))
            if is_heading and sentence.acts and not sentence.lead.strip():
                self._topic = sentence.acts[0]  # "Artículo 3. Ley 2/1999, de faros."
            self._sentence(sentence, listed)
            at, listed = stop.end() if stop else end, None

    def _follow_list(self, marker: str) -> None:
        """A list of "a)" and "b)" under paragraph "1." ends at paragraph "2."."""
        self._style = re.sub(r"[a-zA-Zñáéíóú]+", "a", re.sub(r"\d+", "0", marker.strip()))
        if self._style and self._style == self._wording_by:
            self._wording_by = None
        if self._list and self._style and self._style == self._list.limited_by:
            self._list = replace(self._list, limited_by=None)
        if self._list and self._list.style is None:
            self._list = replace(self._list, style=self._style)
        elif self._list and self._style and self._list.style != self._style == self._list.opened_by:
            self._list = None

    def _sentence(self, sentence: Sentence, listed: _List | None) -> None:
        words, offset = sentence.words, sentence.start
        verbs = own_verbs(
            words, [(act.position - offset, act.end - offset) for act in sentence.acts]
        )
        if not verbs:
            if listed or self._list or self._repealed or self._repeals_unnamed:
                self._sequel(sentence, listed)
            return
        before = sentence.part(0, verbs[0].start)
        if words[verbs[0].start : verbs[0].end].lower() == "donde dice":
            if self._amended and not sentence.acts:
                self._understand(self._amended.relation, _PLACE.sub("", before.words), sentence)
            return
        is_subject = clauses.names_part(before.lead) or (
            before.acts and clauses.starts_object(before.lead)
        )
        if is_subject and not (before.acts and has_predicate(before.words)):
            # "El artículo 5 de la Ley… queda derogado", unless "por la Ley…" that did it.
            after = sentence.part(verbs[0].end, len(words))
            if not (after.acts and after.lead.strip() in ("por el", "por la", "por")):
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

    def _sequel(self, sentence: Sentence, listed: _List | None) -> None:
        """A sentence with no verb of change may carry on the clause before it, or limit it."""
        words = sentence.words
        # `listed` is for a paragraph's first sentence alone.
        is_sibling = listed is not None and listed.style == self._style
        if sentence.is_reprieve():
            self._spare(sentence)
        elif _ALL_THAT.match(words.removeprefix("Y ")) and is_limited(words):
            _weaken(self._repealed)
        elif OPENING_EXCEPTION.match(words) and not (
            has_predicate(words) or (is_sibling and self._style)
        ):
            _weaken(self._repealed, sentence.acts)  # "Salvo su anexo."
            self._list = None
        elif has_predicate(words):
            self._list = None if words.endswith(":") else self._list
        elif listed and words.endswith(":") and not sentence.acts and not listed.act:
            is_partial = is_limited(words.replace("siguiente", "")) or clauses.has_part(words)
            limited = replace(listed, limited_by=self._style if is_partial else None)
            self._list = None if re.search(r"\bvig[eo]", words) else limited
        elif self._repealed and not is_sibling and sentence.names_own_parts():
            _weaken(self._repealed[-1:])  # "a) Ley…" over "- Artículo 4."
        elif listed and (self._style or not listed.style or not sentence.acts):
            self._item(listed, sentence)
        elif self._repeals_unnamed and (start := clauses.particulars_start(words)):
            verb = Verb(Relation.REPEALS, 0, 0, is_plural=True, needs_part=False, is_noun=True)
            self._clause(verb, sentence, sentence.part(start, len(words)), "", is_subject=False)

    def _clause(
        self, verb: Verb, sentence: Sentence, named: Sentence, preface: str, *, is_subject: bool
    ) -> None:
        """`named` is the part of the sentence that says what the verb acts on."""
        if verb.needs_part and not clauses.has_part(sentence.words if is_subject else named.words):
            return
        if self._wording_by is not None and verb.relation is Relation.REPEALS and named.acts:
            topic = self._topic.identity if self._topic else None
            if named.acts[0].identity != topic:
                return
        # The verb may hold a limit too: "Queda, en parte, derogada".
        preface = f"{sentence.words[verb.start : verb.end]}, {preface}"
        is_loose = verb.relation is not Relation.MODIFIES and not (verb.is_noun or is_subject)
        effects = named.governed(
            Objects(verb.relation, plural=verb.is_plural, loose=is_loose), preface
        )
        for effect in effects:
            if is_subject and not effect.provisions and not has_exception(preface):
                effect.provisions = clauses.its_provisions(preface)
            self._record(effect, sentence)
        if not effects:
            self._understand(verb.relation, named.lead, sentence)
        self._list = None
        self._repeals_unnamed = verb.relation is Relation.REPEALS and not (
            named.acts or has_exception(named.words)
        )
        is_open = sentence.words.endswith(":") or not named.words.strip(" .")
        is_open = is_open or (not named.acts and "siguientes" in named.words[-30:])
        if not is_open or has_exception(named.words + (preface if is_subject else "")):
            return  # After an exception, what follows is what is spared.
        if effects and verb.relation is Relation.REPEALS:
            self._list = _List(Relation.REPEALS_PART, act=effects[-1].act, opened_by=self._style)
        elif not (effects or named.acts or verb.needs_part or clauses.provisions_in(named.words)):
            self._open_list(verb.relation, named.words, preface)

    def _open_list(self, relation: Relation, words: str, preface: str) -> None:
        rest = clauses.after_generalities(words)
        words = words if rest is None else rest
        if clauses.names_part(words):
            if relation is Relation.REPEALS and not _WHOLE_ACTS.search(words):
                relation = Relation.REPEALS_PART
        elif relation is Relation.REPEALS and _OF_THE_FOLLOWING.search(words):
            return
        limits = re.sub(r"(?i)siguientes?( \w+)? ?:", "", words)
        self._list = _List(relation, f"{preface} {limits}", opened_by=self._style)

    def _item(self, listed: _List, sentence: Sentence) -> None:
        preface = listed.preface if listed.limited_by is None else "parcialmente"
        effects = sentence.governed(Objects(listed.relation, plural=True, item=True), preface)
        for effect in effects:
            self._record(effect, sentence)
        if effects and _ALL_THAT.search(effects[-1].tail) and is_limited(effects[-1].tail):
            _weaken(self._repealed)
        if effects:
            lists_parts = sentence.words.endswith(":") and not has_exception(sentence.words)
            self._list = replace(listed, act=effects[-1].act if lists_parts else None)
        elif listed.act and not sentence.acts:
            self._topic = listed.act
            self._understand(listed.relation, sentence.words, sentence)

    def _record(self, effect: Effect, sentence: Sentence) -> None:
        self._topic = act = effect.act
        self._state(act, effect.relation, effect.provisions, sentence)
        if effect.relation is Relation.REPEALS:
            self._repealed.append(act)

    def _understand(self, relation: Relation, lead: str, sentence: Sentence) -> None:
        """A change to the act under discussion, if the words name any of its provisions."""
        lead = clauses.own_words(lead)
        if relation is Relation.REPEALS:
            relation = Relation.REPEALS_PART
            if _THE_SAME.search(lead) and is_limited(sentence.words):
                self._spare(sentence)
        if self._topic is None or not clauses.names_part(lead) or ANOTHER_ACT.search(lead):
            return
        if provisions := clauses.provisions_in(lead, annexed=self._topic.annexed):
            at = sentence.words.find(lead) + len(lead) - len(lead.lstrip())
            printed = self._printed[sentence.start + at :][: len(lead.strip(" .,"))]
            act = replace(self._topic, field="body", follows=False)
            act.position, act.text = sentence.start + at, printed[:_LONGEST_WORDING]
            self._state(act, relation, provisions, sentence)
            self._understood.append(act)

    def _state(
        self, act: Citation, relation: Relation, provisions: list[str], sentence: Sentence
    ) -> None:
        act.relation, act.provisions = relation, tuple(provisions)
        act.passage = self._provision.anchor if self._provision else None
        printed = self._printed[sentence.start : sentence.start + len(sentence.words)]
        act.wording = " ".join(printed.replace("\\", "").split())
        if len(act.wording) > _LONGEST_WORDING:
            act.wording = act.wording[:_LONGEST_WORDING].rpartition(" ")[0] + "…"

    def _spare(self, sentence: Sentence) -> None:
        """A later "su artículo 5 sigue en vigor" makes the repeal above it a partial one."""
        self._list = None
        words = re.sub("(?i)(?:apartado|párrafo) anterior", "", sentence.words)
        if not (clauses.has_part(words) or re.search(r"(?:el|al) régimen", words)):
            return
        if sentence.acts or _THE_SAME.search(sentence.words) or _SPARED.match(sentence.words):
            _weaken(self._repealed, sentence.acts)
