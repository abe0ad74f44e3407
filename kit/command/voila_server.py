"""Voila wholly behind a token. By itself it would leave files open, and neither print the token nor pass it on."""

import threading
import webbrowser
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jupyter_core.utils import ensure_async
from jupyter_server.base.handlers import JupyterHandler
from tornado.web import RequestHandler
from voila.app import Voila

NO_TOKEN = (
    "This page needs its token. Open the whole address that `zerzura app` printed when it started, or scan its code."
)


class Guard(JupyterHandler):
    """Goes in front of each of Voila's handlers."""

    async def refusal(self) -> tuple[int, str] | None:
        """The status and the words with which to turn the request away, if it must be."""
        return None if await ensure_async(self.identity_provider.get_user(self)) else (403, NO_TOKEN)

    async def prepare(self, **options: Any) -> None:
        if refusal := await self.refusal():
            self.set_status(refusal[0])
            self.set_header("Content-Type", "text/plain")
            await RequestHandler.finish(self, refusal[1])  # not the handler's own, which may relabel it as JSON
            return
        await super().prepare(**options)
        _ = self.xsrf_token  # reading it sets the cookie that a closing page must show to shut its kernel down

    def write_error(self, status_code: int, **details: Any) -> None:
        RequestHandler.write_error(self, status_code, **details)  # Voila can't render Jupyter's error pages


class Server(Voila):  # type: ignore[misc]
    guard = Guard

    @property
    def display_url(self) -> str:
        return f"{self.connection_url}?{urlencode({'token': self.token})}"

    def init_handlers(self) -> list[tuple[Any, ...]]:
        handlers = super().init_handlers()
        return [(url, type(each.__name__, (self.guard, each), {}), *options) for url, each, *options in handlers]

    def launch_browser(self) -> None:
        # By way of a private file, as a browser's arguments can be read by the computer's other users.
        page = Path(self.connection_dir, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(self.display_url)}">', encoding="utf-8")
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
