import os
import sys
import zipfile
from pathlib import Path

import requests
from build_egg import build_egg
from support.command import wait_until
from support.pages import html, pages
from support.services import free_port, started


def test_the_egg_deploys_to_scrapyd_and_runs_there(server, tmp_path):
    server.serve({"/": html("Home", ["/a"]), **pages("/a")})
    build_egg(built := tmp_path / "built.egg")
    # With a version of its own, to tell it from the installed package.
    with zipfile.ZipFile(built) as source, zipfile.ZipFile(tmp_path / "marked.egg", "w") as marked:
        for name in source.namelist():
            marked.writestr(name, '__version__ = "9.egg"' if name == "sitecrawl/version.py" else source.read(name))
    port = free_port()
    (tmp_path / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2")
    api = f"http://127.0.0.1:{port}"
    # Scrapyd would prefer the installed package.
    how = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "marked.egg")}}
    with started([Path(sys.executable).with_name("scrapyd")], tmp_path / "scrapyd.log", port, **how):
        egg = {"egg": (tmp_path / "marked.egg").read_bytes()}
        added = requests.post(f"{api}/addversion.json", {"project": "sitecrawl", "version": "1"}, files=egg).json()
        assert added.get("spiders") == 1, added
        job = {"project": "sitecrawl", "spider": "site", "url": server.origin, "output": tmp_path / "out"}
        assert requests.post(f"{api}/schedule.json", job).json()["status"] == "ok"
        wait_until(lambda: requests.get(f"{api}/daemonstatus.json").json()["finished"])
    assert (tmp_path / "out" / "sitemap.xml").read_text().count("<loc>") == 2
    assert {seen.headers["User-Agent"] for seen in server.log} == {"sitecrawl/9.egg"}
    assert "Published 2 pages" in (tmp_path / "scrapyd.log").read_text()
