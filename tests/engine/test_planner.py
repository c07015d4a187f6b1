"""The planner alone, on a small graph of its own."""

from collections import defaultdict
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.engine.assets import (
    FACET,
    Graph,
    derived_asset,
    optional,
    raw_asset,
    required,
)
from bocajarro_assets.engine.facts import Facts
from bocajarro_assets.engine.partitions import BULLETINS, MONTHS, Calendar, Partitioning
from bocajarro_assets.engine.planner import Planner, State
from bocajarro_assets.engine.requests import Requests
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint

DATES = {f"2020-{number:03d}": date(2020, 1 + number // 2, 1) for number in range(1, 9)}


@raw_asset(partitions=BULLETINS, kinds=())
def index(bulletin): ...


@raw_asset(partitions=BULLETINS, kinds=())
def texts(bulletin): ...


@derived_asset(partitions=BULLETINS, deps=[required(index), optional(texts)])
def rows(bulletin): ...


@derived_asset(
    partitions=MONTHS, deps=[required(rows, FACET), optional(rows, FACET, shifts=(-2, -1))]
)
def totals(month): ...


GRAPH = Graph(index, texts, rows, totals)


class Model:
    """`rows` depend on both raw assets, and their facet on the index alone."""

    def __init__(self, graph=GRAPH):
        self.graph = graph
        moment = datetime(2021, 1, 1, tzinfo=UTC)
        self.facts = Facts(defaultdict(dict), Calendar((), DATES), Requests(), moment)

    def arrive(self, asset, key, content):
        self.facts.heads[asset][key] = Attempt(asset, key, Outcome.DONE, output_fingerprint=content)

    def settle(self):
        ran = []
        for asset in self.graph.derived:
            planner = Planner(self.graph, self.facts)
            for key in planner.due(asset):
                inputs = planner.input_fingerprint(asset, key, None)
                facet = inputs.partition(".")[0]
                done = Attempt(asset.name, key, Outcome.DONE, inputs, asset.code_version)
                planner.note(
                    done._replace(output_fingerprint=fingerprint(inputs), facet_fingerprint=facet)
                )
                ran.append((asset.name, key))
        return ran

    def state(self, asset, key):
        return Planner(self.graph, self.facts).verdict(asset, key)[:2]


def complete(graph=GRAPH):
    model = Model(graph)
    for key in DATES:
        model.arrive("index", key, "a")
    model.settle()
    return model


def test_a_required_input_blocks_and_an_optional_one_makes_stale():
    model = Model()
    assert model.state(rows, "2020-001") == (State.BLOCKED, "waits for index")
    model.arrive("index", "2020-001", "a")
    assert model.state(rows, "2020-001") == (State.READY, "never run")
    model.settle()
    model.arrive("texts", "2020-001", "b")
    assert model.state(rows, "2020-001") == (State.STALE, "texts arrived")


def test_a_change_reruns_only_the_months_whose_totals_it_moves():
    model = complete()
    model.arrive("texts", "2020-002", "b")
    assert model.settle() == [("rows", "2020-002")]
    model.arrive("index", "2020-002", "b")
    months = [("totals", f"2020-0{month}") for month in (2, 3, 4)]
    assert model.settle() == [("rows", "2020-002"), *months]


@pytest.mark.parametrize("theirs", Partitioning)
@pytest.mark.parametrize("ours", Partitioning)
def test_the_contract_holds_for_every_pair_of_sizes(ours, theirs):
    @derived_asset(partitions=theirs, deps=[required(rows)])
    def upstream(partition): ...

    @derived_asset(partitions=ours, deps=[required(upstream)])
    def downstream(partition): ...

    model = complete(Graph(index, texts, rows, upstream, downstream))
    calendar = model.facts.calendar

    def holding(size, key):
        return {key} if size is BULLETINS else set(calendar.bulletins_in(size, key))

    assert {model.state(downstream, key)[0] for key in calendar.keys(ours)} == {State.FRESH}
    model.arrive("index", "2020-002", "b")
    waiting = {key for key in calendar.keys(ours) if model.state(downstream, key)[0] != State.FRESH}
    ran = model.settle()
    (changed,) = (key for name, key in ran if name == "upstream")
    overlapping = {
        key for key in calendar.keys(ours) if holding(ours, key) & holding(theirs, changed)
    }
    assert {key for name, key in ran if name == "downstream"} == overlapping == waiting


arrivals = st.tuples(
    st.sampled_from(["index", "texts"]), st.sampled_from(sorted(DATES)), st.sampled_from("abc")
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(arrivals, st.booleans()), max_size=40))
def test_when_it_runs_never_changes_where_it_ends(history):
    eager, lazy = Model(), Model()
    for arrival, run_now in history:
        eager.arrive(*arrival)
        lazy.arrive(*arrival)
        if run_now:
            eager.settle()
    eager.settle()
    lazy.settle()
    assert eager.facts.heads == lazy.facts.heads
    assert eager.settle() == []
