"""Real Redis and PostgreSQL servers from PATH, on loopback, for as long as the tests need them."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
import redis


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def until(find, what="it", seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


def _answers(call, *errors):
    try:
        call()
    except errors:
        return False
    return True


@contextmanager
def redis_server():
    if not (program := shutil.which("redis-server") or shutil.which("valkey-server")):
        pytest.skip("no redis-server on PATH")
    port = free_port()
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL) as server,
        redis.Redis("127.0.0.1", port) as client,
    ):
        try:
            until(lambda: _answers(client.ping, redis.ConnectionError), "Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


@contextmanager
def postgresql_server():
    """Yields the URL without a database's name."""
    debian = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    if not (initdb := shutil.which("initdb", path=os.pathsep.join([os.environ["PATH"], *debian]))):
        pytest.skip("no initdb on PATH")
    programs, port = Path(initdb).resolve().parent, free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL won't run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        quietly = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        options = ["--no-sync", "--auth=trust", "--username=hrdesk", "--encoding=UTF8", "--locale=C"]
        subprocess.run([programs / "initdb", *options, "data"], check=True, **quietly)
        command = [
            programs / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
            "-k",
            folder,
            "-F",
        ]
        url = f"postgres://hrdesk@127.0.0.1:{port}"
        with subprocess.Popen(command, **quietly) as server:
            try:
                until(lambda: _answers(lambda: psycopg.connect(f"{url}/postgres").close(), psycopg.Error))
                yield url
            finally:
                server.send_signal(signal.SIGQUIT)  # its immediate shutdown, which saves nothing


on_both_databases = pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)
