"""A loopback proxy that delays traffic both ways, like the road to a Binder server."""

import contextlib
import queue
import socket
import threading
import time


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _carry(source, target, delay):
    waiting = queue.SimpleQueue()

    def deliver():
        with contextlib.suppress(OSError), target:
            while True:
                due, data = waiting.get()
                time.sleep(max(0, due - time.monotonic()))
                if not data:
                    target.shutdown(socket.SHUT_RDWR)
                    return
                target.sendall(data)

    _in_background(deliver)
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 20):
            waiting.put((time.monotonic() + delay, data))
    waiting.put((0, b""))


@contextlib.contextmanager
def slow_link(port, round_trip=0.1):
    """Yields a loopback port that leads to `port`."""

    def accept(listener):
        with contextlib.suppress(OSError):
            while True:
                near, _ = listener.accept()
                far = socket.create_connection(("127.0.0.1", port))
                for source, target in ((near, far), (far, near)):
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    _in_background(_carry, source, target, round_trip / 2)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        _in_background(accept, listener)
        yield listener.getsockname()[1]
