"""Apache with PHP, and MariaDB, from Debian's packages. Each keeps all of its files in one folder."""

import contextlib
import getpass
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import Served

_MODULES = Path("/usr/lib/apache2/modules")
_APACHE = """{modules}
Listen {address}
ServerName {address}
PidFile apache.pid
ErrorLog errors.log
CustomLog access.log "%>s %r"
TypesConfig /etc/mime.types
DocumentRoot {folder}/site
FallbackResource /index.php
<Files *.php>
    SetHandler application/x-httpd-php
</Files>
"""


def free_origin() -> str:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"http://127.0.0.1:{free.getsockname()[1]}"


def run(*command: object, text: str = "") -> None:
    """Quiet, unless it fails."""
    done = subprocess.run([str(part) for part in command], input=text, text=True, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")


@contextlib.contextmanager
def _running(command: Sequence[object], ready: Path) -> Iterator[None]:
    # A session of its own, because Apache signals its whole process group as it stops.
    with subprocess.Popen([str(part) for part in command], start_new_session=True) as server:
        try:
            while not ready.exists():
                if server.poll() is not None:
                    raise subprocess.CalledProcessError(server.returncode, server.args)
                time.sleep(0.05)
            yield
        finally:
            server.terminate()


@contextlib.contextmanager
def apache(folder: Path, origin: str) -> Iterator[Served]:
    """Serves `folder`/site. A line of the log is a status and a request line."""
    files = {f"{name}_module": _MODULES / f"mod_{name}.so" for name in ("mpm_prefork", "authz_core", "mime", "dir")}
    files["php_module"] = next(_MODULES.glob("libphp*.so"))
    modules = "\n".join(f"LoadModule {name} {file}" for name, file in files.items())
    config = _APACHE.format(modules=modules, address=origin.removeprefix("http://"), folder=folder)
    if os.geteuid() == 0:  # Apache does not serve as root.
        config += "User www-data\nGroup www-data\n"
        run("chown", "-R", "www-data", folder)
    (folder / "apache.conf").write_text(config)
    with _running(["/usr/sbin/apache2", "-DFOREGROUND", "-d", folder, "-f", "apache.conf"], folder / "apache.pid"):
        yield Served(origin, folder / "access.log")


@contextlib.contextmanager
def mariadb(folder: Path, database: str) -> Iterator[Path]:
    """Gives its socket, which takes any login. It opens no port."""
    address = folder / "mariadb.socket"
    common = ["--no-defaults", f"--datadir={folder}/mariadb", f"--user={getpass.getuser()}"]
    run("mariadb-install-db", *common)
    private = [f"--socket={address}", "--skip-networking", "--skip-grant-tables", "--log-error=errors.log"]
    with _running(["/usr/sbin/mariadbd", *common, *private, "--innodb-flush-log-at-trx-commit=2"], address):
        run("mariadb", "--no-defaults", f"--socket={address}", text=f"CREATE DATABASE {database}")
        yield address
