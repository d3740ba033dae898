"""Every kind of probe, by its name in probes.yml."""

from rubricary.live.kinds.asn import Asn
from rubricary.live.kinds.dns_records import Dns
from rubricary.live.kinds.hsts import Hsts
from rubricary.live.kinds.hsts_preload import HstsPreload
from rubricary.live.kinds.http_headers import Http
from rubricary.live.kinds.json_api import Json
from rubricary.live.kinds.query import Query
from rubricary.live.kinds.rdap import Rdap
from rubricary.live.kinds.rfc import Rfc
from rubricary.live.kinds.special_purpose import SpecialPurpose
from rubricary.live.kinds.tls import Tls
from rubricary.live.kinds.tool import Tool

KINDS: dict[str, type[Query]] = {
    "dns": Dns,
    "asn": Asn,
    "rdap": Rdap,
    "tls": Tls,
    "hsts": Hsts,
    "http": Http,
    "hsts_preload": HstsPreload,
    "rfc": Rfc,
    "special_purpose": SpecialPurpose,
    "json": Json,
    "tool": Tool,
}
