"""A real `rlvr serve` on a free loopback port."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryFile

import httpx

from tests.helpers import wait_until


@contextmanager
def serving(*arguments, **environment):
    with TemporaryFile() as log:
        command = [sys.executable, "-m", "rlvr_envs", "serve", "--port", "0", *map(str, arguments)]
        process = subprocess.Popen(command, stderr=log, env=os.environ | environment)

        def said():
            return os.pread(log.fileno(), 100_000, 0).decode()

        try:
            wait_until(lambda: "/docs" in said() or process.poll() is not None)
            assert process.poll() is None, said()
            process.url = re.search(r"http://[\w.:]+", said())[0]
            yield process
            assert "Traceback" not in said(), said()
        finally:
            print(said(), file=sys.stderr)  # For the report of a failed test.
            process.terminate()
            process.wait()


def connect(url, **settings):
    from websockets.sync.client import connect

    # Given a socket, every version of websockets ignores the machine's proxy.
    address = httpx.URL(url)
    direct = socket.create_connection((address.host, address.port))
    return connect(url.replace("http", "ws") + "/ws", sock=direct, **settings)


def ask(connection, kind, **data):
    connection.send(json.dumps({"type": kind, "data": data}))
    return json.loads(connection.recv())["data"]
