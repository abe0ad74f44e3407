"""The app for phones on the same network. Each browser is a guest, with kernels and saves that no other can reach.

Voila itself passes on to a kernel only widgets' messages, and never code. `kit.files.disk` confines a guest's files.
"""

import secrets
from hashlib import sha256
from ipaddress import ip_address
from socket import AF_INET
from typing import Any

import psutil
import segno
import traitlets
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.ioloop import IOLoop

from kit.command.voila_server import Guard, Server
from kit.files.disk import GUEST, SHARED
from kit.play.names import listed
from kit.play.objections import Refusal

COOKIE = "zerzura-guest"
HEADER = GUEST.removeprefix("HTTP_").replace("_", "-")  # Voila makes a kernel's variable of it

PAGE = "TornadoVoilaHandler"
FOR_ONE_KERNEL = ("KernelHandler", "VoilaKernelWebsocketHandler", "VoilaShutdownKernelHandler")
FOR_ASSETS = ("TemplateStaticFileHandler", "MultiStaticFileHandler", "ThemesHandler", "FileFindHandler")

WELCOME = """
Scan this with a phone on the same network, or open {url}

Anyone who has that address and can reach {address} can use the desks, until you press Ctrl+C.
Each guest has games of their own. A guest can't run code, or open your files or another guest's games.
They can all open the saves that you put in {shared}.
Nothing is encrypted, so share only on a network that you trust.
"""


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses, with those likeliest to be a home's or a club's wi-fi first."""
    working = {name for name, facts in psutil.net_if_stats().items() if facts.isup}
    adapters = (each for name, found in psutil.net_if_addrs().items() if name in working for each in found)
    addresses = [each.address for each in adapters if each.family == AF_INET]
    return sorted(addresses, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))


def address_to_share(asked: str | None) -> str:
    """The address that the host has named or, by default, a private one."""
    own = own_addresses()
    if asked is not None and asked not in own:
        raise Refusal(f"{asked} is not an address of this computer. Choose {listed(own, 'or')}.")
    private = (ip for ip in map(ip_address, own) if ip.is_private and not (ip.is_loopback or ip.is_link_local))
    if address := asked or next(private, None):
        return str(address)
    raise Refusal("this computer is on no private network. Join the wi-fi or a phone's hotspot, or give --address.")


class GuestKernels(AsyncMappingKernelManager):
    guests = traitlets.Dict()  # by the id of each kernel

    async def start_kernel(self, **options: Any) -> str:  # type: ignore[override]
        kernel = str(await super().start_kernel(**options))
        self.guests[kernel] = options["env"][GUEST]
        return kernel


class GuestGuard(Guard):
    async def refusal(self) -> tuple[int, str] | None:
        if refusal := await super().refusal():
            return refusal
        secret = self.get_cookie(COOKIE)
        if not secret:
            secret = secrets.token_hex(16)
            self.set_cookie(COOKIE, secret, expires_days=365, httponly=True, samesite="Lax")
        guest = self.request.headers[HEADER] = sha256(secret.encode()).hexdigest()[:16]
        if type(self).__name__ in FOR_ONE_KERNEL:
            [kernel] = [*self.path_args, *self.path_kwargs.values()]
            if self.settings["kernel_manager"].guests.get(kernel) != guest:
                return 404, "You have no such kernel."
        return None


class SharedServer(Server):
    guard = GuestGuard

    def init_settings(self) -> Any:
        settings = self.voila_configuration
        settings.multi_kernel_manager_class, settings.http_header_envs = GuestKernels, [HEADER]
        settings.allow_template_override = settings.allow_theme_override = "NO"
        return super().init_settings()

    def init_handlers(self) -> list[tuple[Any, ...]]:
        """Only those that are known to be safe, and so none that serves the host's files."""
        handlers = super().init_handlers()
        kept = [route for route in handlers if route[1].__name__ in (*FOR_ONE_KERNEL, *FOR_ASSETS)]
        return kept + [(self.server_url, *route[1:]) for route in handlers if route[1].__name__ == PAGE]

    def listen(self) -> None:
        IOLoop.current().add_callback(self._welcome)  # once a free port has been found
        super().listen()

    def _welcome(self) -> None:
        segno.make(self.display_url).terminal(compact=True)
        shared = self.root_dir / SHARED
        print(WELCOME.format(url=self.display_url, address=self.ip, shared=shared), flush=True)
