"""Thin Dagster assets, sensors and schedules over the pipeline."""
