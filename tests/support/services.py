"""Real servers for a test: Redis, an S3-compatible one, and any other program."""

import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from xml.etree import ElementTree

from support.command import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def started(command, log, port=None, **how):
    def listens():
        assert process.poll() is None, log.read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with log.open("w") as out, subprocess.Popen(list(map(str, command)), stdout=out, stderr=out, **how) as process:
        try:
            if port:
                wait_until(listens)
            yield process
        finally:
            process.kill()


@contextmanager
def redis_server(folder, port=None):
    port = port or free_port()
    command = ["redis-server", "--port", port, "--bind", "127.0.0.1", "--appendonly", "yes", "--dir", folder]
    with started(command, log := folder / "redis.log", port):
        wait_until(lambda: "Ready to accept" in log.read_text())
        yield f"redis://127.0.0.1:{port}/0"


@dataclass
class Bucket:
    origin: str
    log: Path
    env: dict

    def open(self, path, method="GET", body=None):
        # The server reads the account from this header, and checks no signature.
        signed = {"Authorization": "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/s3/aws4_request"}
        return urlopen(Request(f"{self.origin}/sites{path}", body, signed, method=method))

    def read(self, key):
        try:
            with self.open(f"/{key}") as answer:
                return answer.read()
        except HTTPError as error:
            if error.code != 404:
                raise
            return None

    def names(self):
        with self.open("") as answer:
            return {key.text for key in ElementTree.parse(answer).findall(".//{*}Key")}

    def uploads_of(self, key):
        return self.log.read_text().count(f"PUT /sites/{key} ")


@contextmanager
def s3_server(folder):
    """With one bucket, `sites`."""
    port, log = free_port(), folder / "s3.log"
    env = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"}
    env |= {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_DEFAULT_REGION": "us-east-1"}
    with started([sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port], log, port):
        bucket = Bucket(env["AWS_ENDPOINT_URL"], log, env | {"XDG_CACHE_HOME": str(folder / "cache")})
        bucket.open("", "PUT").close()
        yield bucket
