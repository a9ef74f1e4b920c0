"""Serve the page on loopback, to whoever has the token."""

import asyncio
import json
import logging
import secrets
import signal
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Struct
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from autograder.gradebook.record import dumps
from autograder.marking.answers import body_of
from autograder.marking.desk import lesson_key
from autograder.marking.edits import Edit
from autograder.marking.office import Busy, Office
from autograder.marking.page import page_html
from autograder.marking.redrawing import Redrawer
from autograder.marking.settling import Settlement, details, files_of, settle
from autograder.model.errors import Refusal

S = TypeVar("S", bound=Struct)
HOST = "127.0.0.1"
PORTS_TRIED = 50
NO_TOKEN = "Open the address that `bayeslab mark` printed, with its token.\n"


@dataclass
class Site:
    """`regrade` grades whatever work a decision has changed, in all lessons."""

    office: Office
    redrawer: Redrawer
    regrade: Callable[[], None]
    token: str = field(default_factory=lambda: secrets.token_hex(24))


class Handler(RequestHandler):
    def initialize(self, site: Site) -> None:
        self.site, self.office = site, site.office

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("X-Frame-Options", "DENY")

    def prepare(self) -> None:
        # No cookie, since a browser would send it to every other server on this host.
        given = self.get_query_argument("token", "")
        if not secrets.compare_digest(given.encode(), self.site.token.encode()):
            raise HTTPError(403)
        self.lesson = self.get_query_argument("lesson", self.office.lessons[-1])

    def sent(self, kind: type[S]) -> S:
        try:
            return msgspec.convert(json.loads(self.request.body), kind)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"The request cannot be read: {error}") from error

    def reply(self, value: object) -> None:
        self.set_header("Content-Type", "application/json")
        self.write(dumps(value))

    def ref(self, ref: str) -> str:
        if ref not in self.office.desk(self.lesson).works:
            raise Refusal("This work is no longer in the lesson.")
        return ref

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, Refusal | HTTPError):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", [None, None])[1]
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        if isinstance(error, Refusal):
            self.set_status(503 if isinstance(error, Busy) else 400)
            self.finish(str(error).encode(errors="replace"))
        else:
            self.finish(NO_TOKEN if status_code == 403 else self._reason)


class Page(Handler):
    def get(self) -> None:
        office = self.office
        start = {"lesson": self.lesson, "lessons": office.lessons, "marker": office.marker}
        self.write(page_html(start | {"key": lesson_key(office.record, self.lesson)}))


class Sync(Handler):
    class Sent(Struct):
        desk: str
        step: int
        edits: list[Edit]

    def post(self) -> None:
        """Takes the page's edits, and gives it what it has not yet seen."""
        sent = self.sent(self.Sent)
        refused = self.office.apply(self.lesson, sent.edits) if sent.edits else []
        desk = self.office.desk(self.lesson)
        news = desk.news(sent.step) if sent.desk == desk.id else desk.whole()
        self.reply(news | {"refused": refused})


class Answer(Handler):
    async def get(self) -> None:
        ref, question = self.ref(self.get_argument("ref")), self.get_argument("question")
        desk, redrawer = self.office.desk(self.lesson), self.site.redrawer
        if question not in desk.questions:
            raise Refusal("This question is no longer in the lesson.")
        if self.get_argument("redraw", ""):
            await asyncio.wrap_future(redrawer.start(desk, ref))
            desk = self.office.desk(self.lesson)
        self.reply(body_of(desk, self.ref(ref), question, redrawer.known(desk, ref)))


class Details(Handler):
    def get(self) -> None:
        self.reply(details(self.office.desk(self.lesson), self.ref(self.get_argument("ref"))))


class Download(Handler):
    def get(self) -> None:
        files = files_of(self.office.desk(self.lesson), self.ref(self.get_argument("ref")))
        if not (file := {str(i): f for i, f in enumerate(files)}.get(self.get_argument("file"))):
            raise HTTPError(404)
        name = quote(file.name, errors="replace")
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{name}")
        self.write(file.content)


class Settle(Handler):
    async def post(self) -> None:
        settlement = self.sent(Settlement)
        for ref in settlement.refs:
            self.ref(ref)
        with self.office.changing(self.lesson) as desk:
            step = settle(desk, settlement, self.office.marker)
        self.office.reopen()
        problem = ""
        if settlement.may_change_work:
            self.office.is_regrading = True
            try:
                await asyncio.to_thread(self.site.regrade)
            except (Refusal, OSError) as error:
                problem = f"Now run `bayeslab grade`. It could not be done from here: {error}"
            finally:
                self.office.is_regrading = False
        self.reply({"step": step and step.number, "problem": problem})


ROUTES = {
    "/": Page,
    "/sync": Sync,
    "/answer": Answer,
    "/details": Details,
    "/file": Download,
    "/settle": Settle,
}


async def serve(site: Site, lesson: str, port: int, browser: bool) -> None:
    """Until the user stops it. `port` is the first to try."""
    logging.getLogger("tornado.access").disabled = True  # It would print the token.
    sockets = _listen(port)
    routes: list[Any] = [(path, handler, {"site": site}) for path, handler in ROUTES.items()]
    server = HTTPServer(Application(routes))
    server.add_sockets(sockets)
    stopped, loop = asyncio.Event(), asyncio.get_running_loop()
    handlers = {
        stop: signal.signal(stop, lambda *_: loop.call_soon_threadsafe(stopped.set))
        for stop in {signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}
    }
    query = urlencode({"lesson": lesson, "token": site.token})
    url = f"http://{HOST}:{sockets[0].getsockname()[1]}/?{query}"
    print(f"The marking page is at {url}")
    print("Marks are saved as you give them. Press Ctrl-C here when you have finished.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    await stopped.wait()
    server.stop()
    for stop, handler in handlers.items():
        signal.signal(stop, handler)


def _listen(first: int) -> list[Any]:
    for port in range(first, min(first + PORTS_TRIED, 2**16)):
        try:
            return bind_sockets(port, HOST)
        except OSError:
            continue
    raise Refusal(f"No port from {first} on is free. Name another with --port.")
