"""`bocajarro ui` as a process, driven through the same GraphQL API that its pages use."""

import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

from tests.support.commands import start
from tests.support.ports import free_port
from tests.support.processes import kill_family

REPOSITORY = {"repositoryLocationName": "bocajarro", "repositoryName": "__repository__"}
UNFINISHED = {"QUEUED", "STARTING", "STARTED", "CANCELING"}
NO_KEEP_ALIVE = httpx.Limits(max_keepalive_connections=0)
"""The server may drop an idle connection just as it is used again."""


def eventually(condition, seconds=480, every=0.5):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(every)
    return value


def keys(names):
    return [{"path": [name]} for name in names]


def pairs(tags):
    return [{"key": key, "value": value} for key, value in tags.items()]


class DagsterUi:
    def __init__(self, settings):
        self._settings = settings
        self._start()

    def restart(self):
        self.kill()
        self._start()
        self.wait_until_up()

    def _start(self):
        settings, port = self._settings, free_port()
        self.started_at = time.time()
        self.url = f"http://127.0.0.1:{port}"
        self.log = settings.home / "ui.log"
        settings.home.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = start(
                settings, "ui", "--port", port, "--no-browser", stdout=log, stderr=subprocess.STDOUT
            )
        self._client = httpx.Client(
            base_url=self.url, timeout=60, trust_env=False, limits=NO_KEEP_ALIVE
        )

    def wait_until_up(self):
        """Then stops the schedules, which would add runs to a test that spans their hour."""
        eventually(self._is_up)
        schedules = self.query(
            """query($repository: RepositorySelector!) {
                schedulesOrError(repositorySelector: $repository) {
                ... on Schedules { results { scheduleState { id } } } } }""",
            repository=REPOSITORY,
        )["schedulesOrError"]["results"]
        for schedule in schedules:
            stopped = self.query(
                "mutation($id: String!) { stopRunningSchedule(id: $id) { __typename } }",
                id=schedule["scheduleState"]["id"],
            )["stopRunningSchedule"]
            assert stopped["__typename"] == "ScheduleStateResult"

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return self.query("{ assetNodes { id } }")["assetNodes"]

    def query(self, text, **variables):
        answer = self._client.post("/graphql", json={"query": text, "variables": variables}).json()
        assert "errors" not in answer, answer
        return answer["data"]

    def materialize(self, assets, partition=None, *, checks=(), **tags):
        """`checks` are (asset, check) pairs."""
        selector = REPOSITORY | {"jobName": "__ASSET_JOB", "assetSelection": keys(assets)}
        handles = [{"assetKey": {"path": [asset]}, "name": name} for asset, name in checks]
        tags |= {"dagster/partition": partition} if partition else {}
        launched = self.query(
            """mutation($params: ExecutionParams!) { launchRun(executionParams: $params) {
                ... on LaunchRunSuccess { run { id } } ... on Error { message } } }""",
            params={
                "selector": selector | {"assetCheckSelection": handles},
                "executionMetadata": {"tags": pairs(tags)},
            },
        )["launchRun"]
        assert "run" in launched, launched
        return launched["run"]["id"]

    def backfill(self, assets, partitions, **tags):
        launched = self.query(
            """mutation($params: LaunchBackfillParams!) {
                launchPartitionBackfill(backfillParams: $params) {
                ... on LaunchBackfillSuccess { backfillId } ... on Error { message } } }""",
            params={
                "assetSelection": keys(assets),
                "partitionNames": partitions,
                "tags": pairs(tags),
            },
        )["launchPartitionBackfill"]
        assert "backfillId" in launched, launched
        return launched["backfillId"]

    def cancel_backfill(self, backfill):
        cancelled = self.query(
            "mutation($id: String!) { cancelPartitionBackfill(backfillId: $id) { __typename } }",
            id=backfill,
        )["cancelPartitionBackfill"]
        assert cancelled["__typename"] == "CancelBackfillSuccess"

    def backfill_outcome(self, backfill):
        status = self.query(
            """query($id: String!) { partitionBackfillOrError(backfillId: $id) {
                ... on PartitionBackfill { status } } }""",
            id=backfill,
        )["partitionBackfillOrError"]["status"]
        return None if status in ("REQUESTED", "FAILING", "CANCELING") else status

    def cancel(self, run):
        self.query("mutation($id: String!) { terminateRun(runId: $id) { __typename } }", id=run)

    def runs(self, lane=None):
        found = self.query(
            "{ runsOrError { ... on Runs { results { id status jobName tags { key value } } } } }"
        )["runsOrError"]["results"]
        runs = [run | {"tags": {t["key"]: t["value"] for t in run["tags"]}} for run in found]
        return [run for run in runs if lane in (None, run["tags"].get("bocajarro/lane"))]

    def status(self, run):
        return next(each["status"] for each in self.runs() if each["id"] == run)

    def outcome(self, run):
        return eventually(lambda: (now := self.status(run)) not in UNFINISHED and now)

    def errors(self, run):
        events = self.query(
            """query($id: ID!) { logsForRun(runId: $id) { ... on EventConnection { events {
                ... on ExecutionStepFailureEvent { error { message } } } } } }""",
            id=run,
        )["logsForRun"]["events"]
        return "".join(each["error"]["message"] for each in events if each)

    def assets(self):
        """Those that can be materialized, with whether each is partitioned."""
        nodes = self.query("{ assetNodes { assetKey { path } isMaterializable isPartitioned } }")
        return {
            each["assetKey"]["path"][0]: each["isPartitioned"]
            for each in nodes["assetNodes"]
            if each["isMaterializable"]
        }

    def node(self, asset, fields, **variables):
        declared = "".join(f", ${name}: [String!]" for name in variables)
        return self.query(
            f"""query($key: AssetKeyInput!{declared}) {{
                assetNodeOrError(assetKey: $key) {{ ... on AssetNode {{ {fields} }} }} }}""",
            key={"path": [asset]},
            **variables,
        )["assetNodeOrError"]

    def unsynced(self, asset):
        chosen = sorted(self.partitions(asset)["materialized"])
        (statuses,) = self.node(
            asset, "staleStatusByPartition(partitions: $chosen)", chosen=chosen
        ).values()
        return {key for key, status in zip(chosen, statuses, strict=True) if status != "FRESH"}

    def checks(self, asset):
        """The partitions of its check, by status."""
        (check,) = self.node(
            asset,
            """assetChecksOrError { ... on AssetChecks { checks { partitionStatuses {
                ... on AssetCheckDefaultPartitionStatuses {
                    passed: succeededPartitions failed: failedPartitions } } } } }""",
        )["assetChecksOrError"]["checks"]
        return {status: set(found) for status, found in check["partitionStatuses"].items()}

    def check_summary(self, asset, partition):
        executions = self.query(
            """query($key: AssetKeyInput!, $partition: String) { assetCheckExecutions(
                assetKey: $key, checkName: "bulletin_checks", partition: $partition, limit: 1) {
                evaluation { description } } }""",
            key={"path": [asset]},
            partition=partition,
        )["assetCheckExecutions"]
        return executions[0]["evaluation"]["description"]

    def add_partition(self, size, key):
        added = self.query(
            """mutation($repository: RepositorySelector!, $size: String!, $key: String!) {
                addDynamicPartition(repositorySelector: $repository, partitionsDefName: $size,
                    partitionKey: $key) { __typename } }""",
            repository=REPOSITORY,
            size=size,
            key=key,
        )["addDynamicPartition"]
        assert added["__typename"] == "AddDynamicPartitionSuccess"

    @contextmanager
    def stopped(self, sensor):
        selector = REPOSITORY | {"sensorName": sensor}
        state = self.query(
            """query($sensor: SensorSelector!) { sensorOrError(sensorSelector: $sensor) {
                ... on Sensor { sensorState { id } } } }""",
            sensor=selector,
        )["sensorOrError"]["sensorState"]
        self.query("mutation($id: String!) { stopSensor(id: $id) { __typename } }", id=state["id"])
        try:
            eventually(lambda: all(tick["status"] != "STARTED" for tick in self.ticks(sensor)))
            yield
        finally:
            self.query(
                "mutation($sensor: SensorSelector!) { startSensor(sensorSelector: $sensor) "
                "{ __typename } }",
                sensor=selector,
            )

    def has_backfills(self):
        return self.query(
            """{ partitionBackfillsOrError(status: REQUESTED) {
                ... on PartitionBackfills { results { id } } } }"""
        )["partitionBackfillsOrError"]["results"]

    def is_idle(self):
        return all(run["status"] not in UNFINISHED for run in self.runs())

    def partitions(self, asset):
        """Its partitions' keys, by `materialized`, `failed` and `unmaterialized`."""
        statuses = self.query(
            """query($key: AssetKeyInput!) { assetNodeOrError(assetKey: $key) { ... on AssetNode {
                assetPartitionStatuses { ... on DefaultPartitionStatuses {
                    materialized: materializedPartitions failed: failedPartitions
                    unmaterialized: unmaterializedPartitions } } } } }""",
            key={"path": [asset]},
        )["assetNodeOrError"]["assetPartitionStatuses"]
        return {status: set(found) for status, found in statuses.items()}

    def metadata(self, asset, partition):
        (event,) = self.query(
            """query($key: AssetKeyInput!, $partitions: [String!]) {
                assetNodeOrError(assetKey: $key) { ... on AssetNode {
                assetMaterializations(partitions: $partitions, limit: 1) { metadataEntries { label
                    ... on IntMetadataEntry { intValue } ... on TextMetadataEntry { text }
                    ... on MarkdownMetadataEntry { mdStr }
                    ... on UrlMetadataEntry { url } ... on BoolMetadataEntry { boolValue } } } } } }
            """,
            key={"path": [asset]},
            partitions=[partition],
        )["assetNodeOrError"]["assetMaterializations"]
        return {each.pop("label"): next(iter(each.values())) for each in event["metadataEntries"]}

    def ticks(self, sensor):
        return self.query(
            """query($sensor: SensorSelector!) { sensorOrError(sensorSelector: $sensor) {
                ... on Sensor { sensorState { ticks(limit: 200) { status timestamp skipReason
                    error { message } } } } } }""",
            sensor=REPOSITORY | {"sensorName": sensor},
        )["sensorOrError"]["sensorState"]["ticks"]

    def stop(self):
        """Ask politely, then end whatever is left of its processes."""
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(30)
        self.kill()

    def kill(self):
        self._client.close()
        kill_family(self.process)


@contextmanager
def running_ui(settings):
    ui = DagsterUi(settings)
    try:
        ui.wait_until_up()
        yield ui
    finally:
        ui.stop()
