"""Crawl two client-rendered sites built from npm packages, then 500 routes of one to watch memory. Needs npm."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import SITECRAWL, WORK, measure, nginx

ROUTES = 20
APP = """import { createElement as h, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Link, Route, Routes, useParams } from "react-router";
function Lesson() {
  const { name = "home" } = useParams();
  const [page, setPage] = useState();
  useEffect(() => { fetch(`/data/${name}.json`).then((answer) => answer.json()).then(setPage) }, [name]);
  if (!page) return h("p", null, "Loading...");
  const links = page.links.map((to) => h(Link, { key: to, to: `/lessons/${to}` }, to));
  return [h("nav", { key: 1 }, links), h("main", { key: 2 }, h("h1", null, name), h("p", null, page.text))];
}
const routes = ["/", "/lessons/:name"].map((path) => h(Route, { key: path, path, element: h(Lesson) }));
createRoot(document.getElementById("root")).render(h(BrowserRouter, null, h(Routes, null, routes)));
"""


def text_of(name: str) -> str:
    return f"The lesson called {name} explains one thing about boats, and then stops."


def names(count: int) -> list[str]:
    return ["".join(chr(ord("a") + int(digit)) for digit in f"{n:03}") for n in range(count)]


def install() -> Path:
    folder = WORK / "apps"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "package.json").write_text('{"private": true, "type": "module"}')
    packages = ["vite", "react", "react-dom", "react-router", "docsify"]
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", *packages], cwd=folder, check=True)
    return folder


def build_react(packages: Path, root: Path, lessons: list[str]) -> None:
    (packages / "app.js").write_text(APP)
    (packages / "index.html").write_text('<div id="root"></div><script type="module" src="/app.js"></script>')
    subprocess.run(["npx", "vite", "build", "--logLevel", "error", "--outDir", root], cwd=packages, check=True)
    (root / "data").mkdir()
    for name in ["home", *lessons]:
        page = {"text": text_of(name), "links": lessons if name == "home" else []}
        (root / "data" / f"{name}.json").write_text(json.dumps(page))


def build_docsify(packages: Path, root: Path, lessons: list[str]) -> None:
    shutil.copy(next((packages / "node_modules" / "docsify").glob("[dl]i*/docsify.min.js")), root)
    scripts = '<script>window.$docsify = {loadSidebar: true}</script><script src="docsify.min.js"></script>'
    (root / "index.html").write_text(f'<!doctype html><title>Lessons</title><div id="app"></div>{scripts}')
    (root / "_sidebar.md").write_text("".join(f"- [{name}]({name}.md)\n" for name in lessons))
    for name in ["README", *lessons]:
        (root / f"{name}.md").write_text(f"# {name}\n\n{text_of(name)}\n\n```sh\nsail {name}\n```\n")


def main() -> None:
    packages = install()
    for build, count in ((build_react, ROUTES), (build_docsify, ROUTES), (build_react, 100), (build_react, 500)):
        with tempfile.TemporaryDirectory() as site, tempfile.TemporaryDirectory() as out:
            build(packages, Path(site), names(count))
            with nginx(Path(site), "location / { try_files $uri /index.html; }") as served:
                cost = measure([*SITECRAWL, served.origin, "-q", "-o", out])
            full = Path(out, "llms-full.txt").read_text()
        found = sum(text_of(name) in full for name in names(count))
        print(f"{build.__name__[6:]:8}{found:4} of {count:3} routes {cost} {cost.wall / (count + 1):5.2f} s a page")


if __name__ == "__main__":
    main()
