"""Everything that a probe can reach during one refresh."""

from collections.abc import Mapping

from rubricary.live.access import Access
from rubricary.live.services import SERVICES


class Network:
    def __init__(self, services: Mapping[str, str], access: Access) -> None:
        # `check` reads probes too, and must not pay for these.
        from rubricary.live.dialer import Dialer
        from rubricary.live.keyring import Keyring
        from rubricary.live.names import Names
        from rubricary.live.pacing import Pacer
        from rubricary.live.web import Web

        pacer = Pacer(access.timeout)
        self.services = {name: services.get(name, usual.default).rstrip("/") for name, usual in SERVICES.items()}
        self.keyring = Keyring(access.keys)
        self.names = Names(self.services, access, pacer)
        self.dialer = Dialer(access, self.names, pacer)
        self.web = Web(self.dialer, self.keyring)
