"""PDFium runs in a child process, whose memory and time are limited.

A file of two kilobytes can nest its drawings millions of times, and PDFium can't be interrupted.
It is not thread-safe either, so the child takes one call at a time. `multiprocessing` is not used
because it would run the script of whoever calls `parse_pdf` again.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from bocajarro_assets.boc.records import OverLimitError

MAX_MEMORY = 2 * 2**30
_ONE_AT_A_TIME = threading.Lock()
_CRASHES = ("SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGSEGV", "SIGTRAP")
"""PDFium crashes on purpose when it is refused memory."""

T = TypeVar("T")


def confined(url: str, seconds: float, task: Callable[[], T]) -> T:
    """What the task returns or raises. The seconds are of processor time."""
    with _ONE_AT_A_TIME:
        child = _child(os.getpid())
        if child.poll() is not None:
            _child.cache_clear()
            child = _child(os.getpid())
        assert child.stdin and child.stdout
        try:
            pickle.dump((task, seconds, MAX_MEMORY), child.stdin)
            child.stdin.flush()
            result: T | Exception = pickle.load(child.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            _stop(child)
            raise _cause_of_death(url, seconds, child.returncode) from None
        except BaseException:
            _stop(child)  # Or its answer would go to the next call.
            raise
    if isinstance(result, Exception):
        raise result
    return result


def _cause_of_death(url: str, seconds: float, status: int) -> Exception:
    name = signal.Signals(-status).name if status < 0 else f"status {status}"
    if name == "SIGPROF":
        return OverLimitError(url, f"the PDF takes over the limit of {seconds:.0f} s to read")
    if name in _CRASHES:
        limit = f"{MAX_MEMORY >> 20:,} MiB of memory"
        return OverLimitError(url, f"the PDF needs over the limit of {limit}, or crashes PDFium")
    return ChildProcessError(f"the process that was reading {url} ended with {name}")


@cache
def _child(parent_id: int) -> subprocess.Popen[bytes]:
    """A forked process starts its own. Each ends when its input does, and never hears Ctrl-C."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as own; own.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        start_new_session=True,
    )
    atexit.register(_stop, child)
    return child


def _stop(child: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


def serve() -> None:
    """The child's whole life."""
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            _answer(*pickle.load(sys.stdin.buffer))
    os._exit(0)


def _answer(task: Callable[[], object], seconds: float, memory: int) -> None:
    _set_limits(seconds, memory)
    try:
        answer = pickle.dumps(task())
    except MemoryError:
        os.abort()
    except Exception as error:
        answer = pickle.dumps(error)
    _set_limits(0, memory)
    sys.stdout.buffer.write(answer)
    sys.stdout.buffer.flush()


def _set_limits(seconds: float, memory: int) -> None:
    """The process is killed when the seconds run out, unless they are 0."""
    if sys.platform == "linux":
        import resource

        most = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (most if 0 < most < memory else memory, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.setitimer(signal.ITIMER_PROF, seconds)
