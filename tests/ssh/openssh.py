"""The real OpenSSH client and a real `drillyard serve`, on loopback, with nothing of the user's own."""

import re
import shutil
from contextlib import contextmanager

import asyncssh

from tests.support.terminal import PROGRAM, Terminal

HAS_SSH = bool(shutil.which("ssh"))


def make_key(path):
    """A private key at `path`, and its .pub beside it."""
    key = asyncssh.generate_private_key("ssh-ed25519")
    key.write_private_key(path)
    key.write_public_key(path.with_suffix(".pub"))
    path.chmod(0o600)
    return path


def ssh_options(key, port):
    settings = {
        "Port": port,
        "UserKnownHostsFile": key.with_name("known_hosts"),
        "GlobalKnownHostsFile": "/dev/null",
        "StrictHostKeyChecking": "accept-new",
        "IdentityAgent": "none",
        "IdentitiesOnly": "yes",
        "IdentityFile": key,
    }
    return ["-F", "/dev/null", *(f"-o{name}={value}" for name, value in settings.items())]


def ssh(key, port, name, *options):
    return ["ssh", *ssh_options(key, port), *options, f"{name}@127.0.0.1"]


def port_on(terminal):
    terminal.wait_for("Only this machine can connect")
    return int(re.search(r"127\.0\.0\.1, port (\d+)", terminal.text)[1])


@contextmanager
def serving(campaign, environment=None):
    """The server's terminal, and its port."""
    command = [PROGRAM, "-c", campaign, "serve", "host=127.0.0.1", "port=0"]
    with Terminal(command, (120, 40), environment) as terminal:
        yield terminal, port_on(terminal)
