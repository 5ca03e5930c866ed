import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from tests.support.sandboxes import Server, echo_server, sh


def exchange(port, data):
    with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:

        def send():
            with suppress(OSError):
                connection.sendall(data)
                connection.shutdown(socket.SHUT_WR)

        threading.Thread(target=send).start()
        return b"".join(iter(lambda: connection.recv(1 << 18), b""))


def test_one_sandbox_reaches_the_host_through_another(start):
    near, far = start(), start()
    with closing(echo_server()) as echo:
        far.forward(5000, echo.port)
        near.forward(6000, far.expose(5000))
        port = near.expose(6000)
        payloads = [os.urandom(size) for size in (0, 1, 70_000, 7_000_000)]
        with ThreadPoolExecutor() as pool:
            assert list(pool.map(lambda data: exchange(port, data), payloads)) == payloads
        assert sh(near, "exec 3<>/dev/tcp/127.0.0.1/6000; echo hi >&3; head -1 <&3") == "hi\n"
    near.close()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_a_port_with_nothing_behind_it_ends_the_connection(sandbox):
    assert exchange(sandbox.expose(5000), b"") == b""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        sandbox.forward(5001, unused.getsockname()[1])
        assert sh(sandbox, "cat < /dev/tcp/127.0.0.1/5001") == ""


def test_a_peer_that_does_not_read_holds_back_only_its_own_connection(sandbox):
    with closing(Server(lambda connection: None)) as deaf:
        sandbox.forward(5000, deaf.port)
        flood = sandbox.run("head -c 500M /dev/zero > /dev/tcp/127.0.0.1/5000", timeout=0.5)
        assert flood.timed_out
        assert sh(sandbox, "echo still") == "still\n"
