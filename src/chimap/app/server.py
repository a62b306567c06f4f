"""The routes, and the server on loopback. It has no socket for messages, and no route that reads a named file."""

import logging
import secrets
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import RLock
from typing import Any

import uvicorn
from pydantic import ConfigDict, ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from chimap.analysis.study.model import Study
from chimap.app import screens, work
from chimap.app.downloads import download
from chimap.app.edits import maps, questions, report
from chimap.app.guard import HOST, Guard
from chimap.app.session import Session
from chimap.app.shelf import FOLDER, Shelf
from chimap.errors import ChimapError, collect_warnings, own_fault

_CHANGES: list[Callable[..., Study]] = [
    *(maps.add_map, maps.remove_map, maps.plan_again, maps.keep_map, maps.use_question, maps.set_method),
    *(maps.take_subgroup, maps.set_passive, maps.name_map, maps.move_label, maps.reset_labels),
    *(questions.set_design, questions.compare_by, questions.rename, questions.set_kind, questions.confirm),
    *(questions.move_answer, questions.reverse_answers, questions.mark_non_answer, questions.merge_answers),
    *(questions.make_net, questions.make_bands, questions.remove_derived, questions.set_filter),
    *(questions.make_grid, questions.turn_grid, report.find_themes, report.move_words, report.rename_theme),
    *(report.segment, report.name_segment, report.remove_segments, report.set_title, report.choose_finding),
    *(report.move_finding, report.reword_finding, report.reset_findings),
]
_EDITS = {change.__name__: change for change in _CHANGES}
_TYPED = ConfigDict(arbitrary_types_allowed=True)
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data: blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_STALE = "The study was changed elsewhere, and this page now shows that. Your last change was not made: make it again."


class Server:
    """One study is open at a time, in every tab. A lock keeps the work on it in turn, but for the maps' tests."""

    def __init__(self, files: Sequence[Path], port: int) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise ChimapError(f"Cannot listen on port {port}: {error.strerror}. Choose another.") from None
        self._shelf, self._lock, self._works = Shelf(Path(FOLDER)), RLock(), dict[str, work.Work]()
        self._session = self._shelf.open(files) if files else None
        routes = [
            Route("/", self._shell),
            Route("/status", self._poll),
            Route("/cancel", self._cancel, methods=["POST"]),
            Route("/show/{name}", self._threaded(self._show)),
            Route("/edit/{name}", self._threaded(self._edit), methods=["POST"]),
            Route("/open", self._threaded(self._open), methods=["POST"]),
            Route("/download/{name}", self._threaded(self._download)),
        ]
        port = self._socket.getsockname()[1]
        self._guard = Guard(Starlette(routes=routes), port)
        self.address, self.ticket_address = (
            f"http://{HOST}:{port}/?token={token}" for token in (self._guard.token, self._guard.ticket)
        )

    def run(self) -> None:
        settings = uvicorn.Config(
            self._guard, lifespan="off", ws="none", log_level="error", proxy_headers=False, timeout_graceful_shutdown=1
        )
        try:
            uvicorn.Server(settings).run([self._socket])
        finally:
            for each in list(self._works.values()):
                each.is_cancelled = True

    def _shell(self, _: Request) -> Response:
        nonce = secrets.token_urlsafe(16)
        return HTMLResponse(screens.shell(nonce), headers={"Content-Security-Policy": _POLICY.format(nonce)})

    async def _poll(self, request: Request) -> Response:
        if self._session and self._lock.acquire(blocking=False):
            try:
                with suppress(ChimapError):  # the next screen tells it
                    self._session.reload()
            finally:
                self._lock.release()
        step = self._works.get(request.query_params.get("work", ""), work.Work()).step
        return JSONResponse(self._standing() | {"step": step})

    async def _cancel(self, request: Request) -> Response:
        self._works.get(request.query_params.get("work", ""), work.Work()).is_cancelled = True
        return Response()

    def _standing(self) -> dict[str, object]:
        if not self._session:
            return {"version": ""}
        history = self._session.history
        names = {"title": history.study.title, "path": str(history.path).encode(errors="replace").decode()}
        flags = {"undo": bool(history.past), "redo": bool(history.future), "synthetic": history.study.synthetic}
        return {"version": history.version, **flags, **names}

    def _threaded(self, answer: Callable[[Request, Any], Response]) -> Callable[[Request], Awaitable[Response]]:
        """A route whose work tells its progress, can be cancelled, and ends in a message if it fails."""

        def guarded(request: Request, sent: Any) -> Response:
            name = request.query_params.get("work") or secrets.token_hex()
            self._works[name] = task = work.Work()
            work.current.set(task)
            try:
                with collect_warnings():
                    return answer(request, sent)
            except work.Cancelled:
                return PlainTextResponse("Cancelled. Nothing was changed.", 409)
            except ValidationError as error:
                return PlainTextResponse(f"{error.errors()[0]['msg']}.", 422)
            except (ChimapError, OSError) as error:
                return PlainTextResponse(str(error).encode(errors="replace"), 422)
            except Exception as error:
                logging.getLogger(__name__).exception("A request failed")
                return PlainTextResponse(own_fault(error), 500)
            finally:
                self._works.pop(name, None)

        async def route(request: Request) -> Response:
            if request.headers.get("content-type") == "application/json":
                return await run_in_threadpool(guarded, request, await request.json())
            async with request.form() as form:
                return await run_in_threadpool(guarded, request, form)

        return route

    def _current(self, request: Request) -> Session:
        """The open study, if it is as the page that asks has it."""
        if not self._session:
            raise ChimapError("Open a survey first.")
        self._session.reload()
        if request.query_params.get("version", self._session.history.version) != self._session.history.version:
            raise ChimapError(_STALE)
        return self._session

    def _show(self, request: Request, _: object) -> Response:
        name = request.path_params["name"]
        with self._lock:
            if name == "start" or not self._session:
                return JSONResponse(self._standing() | {"html": screens.start(self._shelf), "screen": "start"})
            state = self._current(request).state()
            standing = self._standing()
        html = screens.show(name, state, request.query_params, self._lock, str(standing["version"]))
        return JSONResponse(standing | {"html": html, "screen": name})

    def _edit(self, request: Request, fields: Any) -> Response:
        name = request.path_params["name"]
        with self._lock:
            session = self._current(request)
            if name in ("undo", "redo"):
                (session.history.undo if name == "undo" else session.history.redo)()
            elif name in _EDITS:
                session.change(partial(validate_call(config=_TYPED)(_EDITS[name]), **fields))
            else:
                raise ChimapError(f"There is no change {name!r}.")
            return JSONResponse(self._standing())

    def _open(self, _: Request, form: Any) -> Response:
        with self._lock:
            if "demo" in form:
                self._session = self._shelf.demo()
            elif "study" in form:
                self._session = self._shelf.resume(form["study"])
            else:
                uploads = (each for each in form.getlist("files") if isinstance(each, UploadFile))
                self._session = self._shelf.drop([(each.filename or "", each.file) for each in uploads])
            return JSONResponse(self._standing())

    def _download(self, request: Request, _: object) -> Response:
        name = request.path_params["name"]
        with self._lock:
            content = download(self._current(request).state(), name)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(content, headers=headers, media_type="application/octet-stream")
