"""The one resource: the archive, and a runner for its windows."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass

import dagster as dg

from bocajarro_assets.orchestration.runs import liveness_lock
from bocajarro_assets.pipeline.attempts import Result
from bocajarro_assets.pipeline.runner import Runner
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.archive import Archive


@dataclass
class Pipeline:
    runner: Runner
    on_result: Callable[[Result], None] = lambda result: None


def pipeline_resource(shared: Pipeline | None) -> dg.ResourceDefinition:
    """Each run opens its own from the settings, unless a command shares one between its runs."""

    @dg.resource(description="The archive that the BOCAJARRO_* variables name.")
    def pipeline(context: dg.InitResourceContext) -> Iterator[Pipeline]:
        with ExitStack() as stack:
            archive = (
                shared.runner.archive if shared else stack.enter_context(Archive(load_settings()))
            )
            assert context.run
            stack.enter_context(archive.lock(liveness_lock(context.run.run_id)))
            yield shared or Pipeline(stack.enter_context(Runner(archive)))

    return pipeline
