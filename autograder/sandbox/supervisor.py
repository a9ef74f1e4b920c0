"""A thread of the grader's that answers the system calls which a confined process refers to it.

Without an answer such a call fails, so nothing gets out if the grader goes away.
"""

import contextlib
import functools
import os
import select
import threading
from collections.abc import Sequence
from concurrent.futures import Future

from seccompy.notify import Listener, RespFlag

from autograder.model.errors import CannotConfine
from autograder.sandbox import tracer
from autograder.sandbox.family import Family


class Supervisor:
    """`listeners` has the descriptor that `Confinement.apply` gave, and is empty if none was."""

    def __init__(self, pid: int, listeners: Sequence[int], most_tasks: int) -> None:
        self._family = Family(pid, most_tasks)
        self._listener = Listener(listeners[0]) if listeners else None
        if self._listener:
            self._stop = os.eventfd(0)
            self._thread = threading.Thread(target=self._listen, args=[self._listener], daemon=True)
            self._thread.start()
            return
        attached: Future[None] = Future()
        threading.Thread(target=self._trace, args=[attached], daemon=True).start()
        if error := attached.exception():
            raise CannotConfine(f"it needs seccomp notifications or else ptrace ({error})")

    @property
    def alone(self) -> bool:
        """Whether the process has started no other, and no thread."""
        return self._family.alone

    def close(self) -> None:
        """A tracer goes on until the processes have ended, since it must collect them."""
        if self._listener and not self._listener.closed:
            os.eventfd_write(self._stop, 1)
            self._thread.join()
            os.close(self._stop)
            self._listener.close()

    def _listen(self, listener: Listener) -> None:
        events = select.poll()
        events.register(listener, select.POLLIN)
        events.register(self._stop, select.POLLIN)
        while self._stop not in (ready := dict(events.poll())):
            if ready[listener.fileno()] & select.POLLHUP:
                return
            with contextlib.suppress(OSError):  # The caller was interrupted or killed meanwhile.
                call = listener.recv()
                respond = functools.partial(_respond, listener, call.id)
                self._family.answer(call.pid, call.nr, call.args, respond)

    def _trace(self, attached: Future[None]) -> None:
        try:
            tracer.attach(self._family.leader)
        except OSError as error:
            return attached.set_exception(error)
        attached.set_result(None)
        tracer.follow(self._family)


def _respond(listener: Listener, call: int, result: int | None) -> None:
    if result is None:
        listener.respond(call, flags=RespFlag.CONTINUE)
    else:
        listener.respond(call, val=max(result, 0), error=max(-result, 0))
