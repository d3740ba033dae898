"""Real servers on loopback that stand in for the public services."""

import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import dnslib
from dnslib.server import DNSLogger, DNSServer


class Seen(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes
    at: float


def reply(body=b"", status=200, headers=()):
    """A route's answer. A body that is neither bytes nor text is sent as JSON."""
    data = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()

    def send(handler):
        handler.send_response(status)
        for name, value in headers.items() if isinstance(headers, dict) else headers:
            handler.send_header(name, value)
        handler.send_header("Content-Length", str(len(data)))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def hsts(header, status=200, **others):
    return reply(status=status, headers={"Strict-Transport-Security": header, **others})


def in_turn(*answers):
    """Each answer once, then the last for ever."""
    waiting = list(answers)
    return lambda handler: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(handler)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(Seen(self.command, self.path, dict(self.headers), self.body, time.monotonic()))
        routes = self.server.routes
        (routes.get(self.path) or routes.get(self.path.partition("?")[0]) or reply(status=404))(self)

    do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass


class WebServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, routes, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        # `server_bind` would ask the system's resolver for this machine's name.
        self.socket.bind(self.server_address)
        self.server_activate()
        self.routes, self.seen, self.stopping = routes, [], threading.Event()
        self.port = self.socket.getsockname()[1]
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.port}"
        if certificate:
            self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(self.context)
            self.socket = self.context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """Clients hang up on purpose here."""

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class NameServer:
    """Answers from zone text. `rcode` makes it fail, and `silent` makes it say nothing."""

    def __init__(self, zone):
        self.zone, self.rcode, self.silent, self.asked = zone, None, False, []
        self._server = DNSServer(self, "127.0.0.1", 0, logger=DNSLogger(logf=lambda _: None))
        self.port = self._server.server.server_address[1]
        self.address = f"127.0.0.1:{self.port}"
        threading.Thread(target=self._server.server.serve_forever, args=(0.01,), daemon=True).start()

    def resolve(self, request, _):
        self.asked.append(str(request.q.qname))
        if self.silent:
            raise dnslib.DNSError("silent")
        answer = request.reply()
        named = [record for record in dnslib.RR.fromZone(self.zone, ttl=60) if record.rname == request.q.qname]
        answer.header.rcode = self.rcode or (dnslib.RCODE.NOERROR if named else dnslib.RCODE.NXDOMAIN)
        answer.add_answer(*(record for record in named if record.rtype == request.q.qtype))
        return answer

    def stop(self):
        self._server.stop()
        self._server.server.server_close()
