"""The quality steps, with their contracts."""

from bocajarro_assets.pipeline.contracts import Step

STEPS: tuple[Step, ...] = ()
