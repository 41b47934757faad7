"""Starting and stopping the server."""

import contextlib
import io
import logging
import secrets
import socket
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path

import segno
import uvicorn

from analysis.board.saves import Address, Saves
from analysis.board.server.addresses import LOOPBACK, host_names, listen
from analysis.board.server.desk import Desk
from analysis.board.server.web import make_app
from routes.jit.notices import listening
from sim.errors import InputError, printable

_log = logging.getLogger(__name__)


class BoardServer(uvicorn.Server):
    def __init__(self, desk: Desk, listener: socket.socket, host: str, token: str) -> None:
        self.desk, self.listener = desk, listener
        hosts = host_names(host, listener.getsockname()[1])
        self.addresses = [f"http://{name}/{token}/" for name in hosts]
        config = uvicorn.Config(
            make_app(desk, token, hosts),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    def directions(self, for_phones: bool) -> str:
        """For the terminal, below the address."""
        text = io.StringIO()
        if for_phones:
            segno.make_qr(self.addresses[0]).terminal(text, compact=True, border=2)
            print("Whoever has this address can change the game.", file=text)
            for address in self.addresses[1:]:
                print(f"Also at {address}", file=text)
        return printable(f"{text.getvalue()}Open: {self.desk.store.path}\nCtrl-C stops the board.")

    def serve_until_stopped(self, open_browser: bool = False) -> None:
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=self.addresses[:1], daemon=True).start()
        with listening(self.desk.hear_of_compile), contextlib.suppress(KeyboardInterrupt):
            self.desk.start()
            self.run([self.listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.desk.hang_up()  # or each page's waiting request would hold it up
        await super().shutdown(sockets)


@contextlib.contextmanager
def open_board(
    file: Path | None,
    host: str | None = None,
    port: int = 0,
    saves: Path | None = None,
    new_address: bool = False,
) -> Iterator[BoardServer]:
    """A server that listens already, and answers once it is told to serve.

    It has the address that the file had last time, so that the phones find it again.
    """
    host, folder = host or LOOPBACK, Saves(saves)
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(listen(host, port)) if port else None
        desk = stack.enter_context(contextlib.closing(Desk(file, folder)))
        last = folder.address(desk.store.path)
        if last and new_address:
            folder.forget_address(last)
        if last and not listener:
            with contextlib.suppress(InputError):
                listener = stack.enter_context(listen(host, last.port))
        if not listener:
            listener = stack.enter_context(listen(host, 0))
            if last:  # whatever listens there now may have been sent the token
                _log.warning("Port %d is taken, so the address is a new one.", last.port)
            last = None
        token = last.token if last and not new_address else secrets.token_urlsafe(16)
        address = Address(token, listener.getsockname()[1])

        def note_address(path: Path) -> None:
            try:
                folder.note_address(path, address)
            except (InputError, OSError) as error:
                _log.warning("The address will not outlast this start: %s", error)

        desk.on_open = note_address
        note_address(desk.store.path)
        yield BoardServer(desk, listener, host, token)
