"""What Dagster loads."""

from bocajarro_assets.orchestration.factory import build_definitions

defs = build_definitions()
