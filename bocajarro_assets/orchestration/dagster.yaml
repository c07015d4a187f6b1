# `bocajarro` copies this into the home, adding what the settings ask for.
telemetry:
  enabled: false

# One run at a time in each lane and each backfill, so a new bulletin never queues behind a backfill.
run_coordinator:
  module: dagster
  class: QueuedRunCoordinator
  config:
    max_concurrent_runs: 10
    dequeue_interval_seconds: 1
    tag_concurrency_limits:
      - key: dagster/backfill
        value:
          applyLimitPerUniqueValue: true
        limit: 1
      - key: bocajarro/lane
        value:
          applyLimitPerUniqueValue: true
        limit: 1

# Steps log through Dagster's events. Capturing their output would start two processes a run.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# Or a poll that waits for the site would hold up `catch_up`.
sensors:
  use_threads: true
  num_workers: 3

# Of ticks. retention.py bounds the runs and their events.
retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days:
      skipped: 1
      failure: 7
      success: 30

python_logs:
  python_log_level: WARNING

nux:
  enabled: false
