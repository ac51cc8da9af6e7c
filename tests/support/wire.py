"""Cut a client off at any point of its talk with a real server, whatever the protocol."""

import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import pytest


class Killed(BaseException):
    """Stands for the death of the process. No `except Exception` catches it."""


@dataclass
class Cut:
    answers_left: int
    happened: bool = False


@contextmanager
def cut_off(answer, *, killed):
    """Lose the server's answer with that number, counted from 1, and its connection with it.

    With `killed`, this thread also unwinds to the end of the block, and sends nothing on its way.
    """
    cut, client = Cut(answer), threading.current_thread()

    def receiving(real):
        def receive(connection, *args):
            size = real(connection, *args)
            if threading.current_thread() is not client or cut.happened:
                return size
            cut.answers_left -= 1
            if cut.answers_left:
                return size
            cut.happened = True
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            raise Killed if killed else ConnectionResetError

        return receive

    def sending(real):
        def send(connection, *args):
            if killed and cut.happened and threading.current_thread() is client:
                raise Killed
            return real(connection, *args)

        return send

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for kind in (ssl.SSLSocket, socket.socket):
            patch.setattr(kind, "recv_into", receiving(kind.recv_into))
            patch.setattr(kind, "sendall", sending(kind.sendall))
        yield cut
