"""A network that has only loopback, for programs that are not ours."""

import ctypes
import fcntl
import socket
import struct
import sys
from contextlib import contextmanager
from pathlib import Path

_CLONE_NEWNET = 0x40000000
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


@contextmanager
def loopback_only():
    """Moves this thread, and what it starts, to a network of its own. Only root on Linux may do so."""
    libc = ctypes.CDLL(None)
    if sys.platform != "linux":
        yield
        return
    with Path("/proc/thread-self/ns/net").open("rb") as usual:
        if libc.unshare(_CLONE_NEWNET) != 0:
            yield
            return
        try:
            with socket.socket() as any_socket:
                fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sh22x", b"lo", _IFF_UP))
            yield
        finally:
            assert libc.setns(usual.fileno(), _CLONE_NEWNET) == 0
