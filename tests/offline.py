import socket
from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def offline():
    """Refuses and lists every attempt to reach the network. The database's driver does not use Python's sockets."""
    attempts = []

    def refuse(*target, **options):
        attempts.append(target)
        raise OSError("no network in this test")

    with patch.object(socket.socket, "connect", refuse), patch.object(socket, "getaddrinfo", refuse):
        yield attempts
