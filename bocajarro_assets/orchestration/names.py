"""What Dagster calls a chain of steps."""

from bocajarro_assets.pipeline.graph import CHAINS


def operation_name(chain: str) -> str:
    return f"build_{chain}"


def job_name(chain: str) -> str:
    return f"sync_{chain}"


CHAIN_OF_JOB = {job_name(chain): chain for chain in CHAINS}
