"""Voila behind a token, which Voila by itself would neither print nor give to the browser that it opens."""

import threading
import webbrowser
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from voila.app import Voila


class Server(Voila):  # type: ignore[misc]
    @property
    def display_url(self) -> str:
        return f"{self.connection_url}?{urlencode({'token': self.token})}"

    def launch_browser(self) -> None:
        # By way of a private file, as a browser's arguments can be read by the computer's other users.
        page = Path(self.connection_dir, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(self.display_url)}">', encoding="utf-8")
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
