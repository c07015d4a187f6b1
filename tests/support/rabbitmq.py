"""A throwaway RabbitMQ node, with its own folders and ports, all on loopback."""

import socket
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bocajarro_assets.orchestration.tether import tethered
from tests.support.dagster_ui import eventually
from tests.support.ports import free_port

SERVER = Path("/usr/lib/rabbitmq/bin/rabbitmq-server")
PASSWORD = "only-for-this-test"
_LOOPBACK = "{127,0,0,1}"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Broker:
    def __init__(self, port, variables, folder):
        self.url = f"amqp://bocajarro:{PASSWORD}@127.0.0.1:{port}/"
        self._port, self._variables, self._folder = port, variables, folder
        self._running = ExitStack()

    def start(self):
        node = self._running.enter_context(tethered([str(SERVER)], self._variables, self._folder))
        eventually(lambda: is_listening(self._port) or node.process.poll() is not None)
        assert node.process.poll() is None, "RabbitMQ did not start"

    def close(self):
        self._running.close()
        eventually(lambda: not is_listening(self._port))


@contextmanager
def running_rabbitmq():
    port, epmd_port = free_port(), free_port()
    with tempfile.TemporaryDirectory(prefix="bocajarro-mq-") as name:
        folder = Path(name)
        (folder / "plugins").write_text("[].\n")
        (folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = 127.0.0.1:{port}\n"
            f"default_user = bocajarro\ndefault_pass = {PASSWORD}\n"
        )
        variables = {
            "HOME": name,
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(epmd_port),
            "RABBITMQ_NODENAME": f"test{port}@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "absent"),
            "RABBITMQ_ADVANCED_CONFIG_FILE": str(folder / "absent.config"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder / "log"),
            # One scheduler that doesn't spin leaves the cores to the tests.
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": (
                "+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false "
                f"-kernel inet_dist_use_interface {_LOOPBACK}"
            ),
        }
        # Started here, as the one that Erlang starts would detach and stay.
        with tethered(["epmd"], variables, folder):
            eventually(lambda: is_listening(epmd_port))
            with closing(Broker(port, variables, folder)) as broker:
                broker.start()
                yield broker
