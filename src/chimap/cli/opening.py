"""`chimap open`: say where the app is, and serve it."""

import webbrowser
from collections.abc import Sequence
from pathlib import Path
from threading import Thread

from chimap.app.server import Server
from chimap.cli.terminal import say


def open_in_browser(files: Sequence[Path], port: int, with_browser: bool) -> None:
    server = Server(files, port)
    print(server.address, flush=True)
    say("chimap is at this address, for this computer only. Changes are saved as you go; Ctrl-C stops it.", error=True)
    if with_browser:
        Thread(target=webbrowser.open, args=[server.ticket_address], daemon=True).start()
    server.run()
