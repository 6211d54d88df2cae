"""A web server whose answers a test scripts, and whose log it reads."""

import contextlib
import socket
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise


@dataclass
class Answer:
    """`body` is text, bytes, or an iterable of bytes to stream. Status 0 drops the connection."""

    body: object = ""
    status: int = 200
    kind: str | None = "text/html; charset=utf-8"
    headers: list = field(default_factory=list)
    after: float = 0


@dataclass
class Seen:
    target: str
    headers: object
    arrived: float
    status: int | None = None
    body: bytes = b""


class Server(ThreadingHTTPServer):
    """`answers` maps a request target to an Answer, a list of them to give in turn, or a function of the request."""

    request_queue_size = 256

    def __init__(self, tls=None, host="127.0.0.1"):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{self.server_port}"
        self.answers = {}
        self.otherwise = Answer("No such page", 404)
        self.log = []
        self.busy = self.most_at_once = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The crawler hangs up on purpose."""

    def serve(self, answers):
        self.answers |= answers

    @property
    def targets(self):
        return [seen.target for seen in self.log]

    @property
    def gaps(self):
        return [later.arrived - earlier.arrived for earlier, later in pairwise(self.log)]

    def answer_to(self, seen):
        with self.lock:
            self.log.append(seen)
            self.busy += 1
            self.most_at_once = max(self.most_at_once, self.busy)
            answer = self.answers.get(seen.target, self.otherwise)
            if isinstance(answer, list):
                answer = answer.pop(0) if answer[1:] else answer[0]
        answer = answer(seen) if callable(answer) else answer
        time.sleep(answer.after)
        with self.lock:
            self.busy -= 1
        return answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        seen = Seen(self.path, self.headers, time.monotonic())
        seen.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.answer_to(seen)
        if ("ETag", self.headers["If-None-Match"]) in answer.headers:
            answer = Answer(status=304, kind=None, headers=answer.headers)
        seen.status = answer.status
        if not answer.status:
            self.close_connection = True
            return
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        framing = ("Content-Length", len(body)) if isinstance(body, bytes) else ("Connection", "close")
        self.send_response(answer.status)
        for name, value in [("Content-Type", answer.kind), framing, *answer.headers]:
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.writelines([body] if isinstance(body, bytes) else body)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
