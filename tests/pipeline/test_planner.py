"""The planner alone, on a small graph of its own."""

from collections import defaultdict
from datetime import UTC, date, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.pipeline.contracts import DerivedStep, Facts, Input, Need, RawStep
from bocajarro_assets.pipeline.planner import Planner, State
from bocajarro_assets.pipeline.windows import Calendar, Grain
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint
from bocajarro_assets.store.requests import Requests

DATES = {f"2020-{number:03d}": date(2020, 1 + number // 2, 1) for number in range(1, 9)}


def raw(name):
    return RawStep(
        name=name, description="", group="", grain=Grain.BULLETIN, kinds=(), addresses=list
    )


def derived(name, grain, *inputs):
    return DerivedStep(
        name=name, description="", group="", grain=grain, inputs=inputs, derive=print, sources=()
    )


ROWS = derived("rows", Grain.BULLETIN, Input("index", Need.REQUIRED), Input("texts", Need.OPTIONAL))
TOTALS = derived(
    "totals",
    Grain.MONTH,
    Input("rows", Need.REQUIRED, facet=True),
    Input("rows", Need.OPTIONAL, shifts=(-2, -1), facet=True),
)
STEPS = [raw("index"), raw("texts"), ROWS, TOTALS]


class Model:
    """`rows` depend on both raw steps, and their facet on the index alone."""

    def __init__(self):
        moment = datetime(2021, 1, 1, tzinfo=UTC)
        self.facts = Facts(defaultdict(dict), Calendar((), DATES), Requests(), {}, moment)

    def arrive(self, step, key, content):
        self.facts.heads[step][key] = Attempt(step, key, Outcome.DONE, output_fingerprint=content)

    def settle(self):
        ran = []
        for step in (ROWS, TOTALS):
            planner = Planner(STEPS, self.facts)
            for key in planner.due(step):
                inputs = planner.input_fingerprint(step, key, None)
                facet = inputs.partition(".")[0]
                done = Attempt(step.name, key, Outcome.DONE, inputs, step.code_version)
                planner.note(
                    done._replace(output_fingerprint=fingerprint(inputs), facet_fingerprint=facet)
                )
                ran.append((step.name, key))
        return ran

    def state(self, step, key):
        return Planner(STEPS, self.facts).verdict(step, key)[:2]


def complete():
    model = Model()
    for key in DATES:
        model.arrive("index", key, "a")
    model.settle()
    return model


def test_a_required_input_blocks_and_an_optional_one_makes_stale():
    model = Model()
    assert model.state(ROWS, "2020-001") == (State.BLOCKED, "waits for index")
    model.arrive("index", "2020-001", "a")
    assert model.state(ROWS, "2020-001") == (State.READY, "never run")
    model.settle()
    model.arrive("texts", "2020-001", "b")
    assert model.state(ROWS, "2020-001") == (State.STALE, "texts arrived")


def test_a_change_reruns_only_the_months_whose_totals_it_moves():
    model = complete()
    model.arrive("texts", "2020-002", "b")
    assert model.settle() == [("rows", "2020-002")]
    model.arrive("index", "2020-002", "b")
    months = [("totals", f"2020-0{month}") for month in (2, 3, 4)]
    assert model.settle() == [("rows", "2020-002"), *months]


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
