"""Messages between the grader and its processes: JSON, each after its length."""

import json
import socket
import struct
from collections.abc import Sequence
from typing import Any

HEADER = struct.Struct("!I")
MAX_MESSAGE = 64 * 2**20


def pack(message: Any) -> bytes:
    body = json.dumps(message).encode()
    return HEADER.pack(len(body)) + body


def send(channel: socket.socket, message: Any, fds: Sequence[int] = ()) -> None:
    data = pack(message)
    sent = socket.send_fds(channel, [data[: HEADER.size]], fds) if fds else 0
    channel.sendall(data[sent:])


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    """A message from a trusted sender, and its file descriptors. EOFError if the sender is gone."""
    header, fds, _, _ = socket.recv_fds(channel, HEADER.size, 1)
    (length,) = HEADER.unpack(header + _read(channel, HEADER.size - len(header)))
    return json.loads(_read(channel, length)), fds


def _read(channel: socket.socket, length: int) -> bytes:
    data = bytearray()
    while len(data) < length:
        if not (more := channel.recv(length - len(data))):
            raise EOFError
        data += more
    return bytes(data)
