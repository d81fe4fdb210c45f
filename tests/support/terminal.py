"""A program on a real pseudo-terminal, and the screen that it has drawn."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte

PROGRAM = str(Path(sys.executable).with_name("drillyard"))
KEYS = {
    "up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "home": "\x1b[H", "end": "\x1b[F",
    "pageup": "\x1b[5~", "pagedown": "\x1b[6~", "enter": "\r", "tab": "\t", "escape": "\x1b",
}  # fmt: skip
now = time.perf_counter


class Screen(pyte.Screen):
    def restore_cursor(self, *ignored, **more):
        """pyte takes the keyboard protocol's `u` sequences for this."""


class Terminal:
    def __init__(self, command, size=(80, 24), environment=None):
        self.screen = Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.received = bytearray()
        self.fd, child = os.openpty()
        self.resize(*size)
        inherited = {
            key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES", "NO_COLOR")
        }
        variables = inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | (environment or {})
        self.started = now()
        self.process = subprocess.Popen(
            list(map(str, command)), env=variables, preexec_fn=lambda: os.login_tty(child)
        )
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        with suppress(OSError):
            os.close(self.fd)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def send(self, *keys):
        """Names from KEYS, or literal text."""
        os.write(self.fd, "".join(KEYS.get(key, key) for key in keys).encode())

    def read(self, quiet, limit=10):
        """Output with its times of arrival, until `quiet` seconds of silence. It is not yet on the screen."""
        chunks, deadline = [], now() + limit
        with suppress(OSError):  # The program has ended.
            while (left := deadline - now()) > 0 and select.select([self.fd], [], [], min(quiet, left))[0]:
                if not (data := os.read(self.fd, 1 << 16)):
                    break
                chunks.append((now(), data))
        return chunks

    def feed(self, data):
        self.received += data
        self.stream.feed(data)

    def settle(self, quiet=0.3, limit=10):
        self.feed(b"".join(data for _, data in self.read(quiet, limit)))

    @property
    def text(self):
        rows = self.screen.buffer
        lines = (
            "".join(rows[y][x].data for x in range(self.screen.columns)) for y in range(self.screen.lines)
        )
        return "\n".join(line.rstrip() for line in lines)

    def wait_for(self, text, timeout=30, quiet=0.05):
        """The time of arrival of the output that put `text` on the screen, however it is wrapped."""
        deadline, found = now() + timeout, now() if text in " ".join(self.text.split()) else None
        while found is None:
            if now() > deadline:
                raise TimeoutError(f"{text!r} never appeared. The screen:\n{self.text}")
            for arrived, data in self.read(quiet, limit=5):
                self.feed(data)
                if found is None and text in " ".join(self.text.split()):
                    found = arrived
        return found

    def cpu_seconds(self):
        return cpu_seconds(self.process.pid)


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def memory_mib(pid, field="VmHWM"):
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024
