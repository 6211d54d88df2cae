"""The documented functions for Netlify and Cloudflare, run under Node in front of a real server."""

import json
import re
import subprocess

import pytest
from support.command import ROOT
from support.server import Answer

NETLIFY, CLOUDFLARE = re.findall(r"```js\n(.*?)```", (ROOT / "docs/llms-txt.md").read_text(), re.DOTALL)
HOST = """
const recipe = await import("./recipe.mjs");
const answers = {};
for (const path of ["/", "/a", "/a.html", "/b", "/b/", "/no-copy"]) {
  for (const accept of ["text/markdown, */*", "text/html"]) {
    const request = new Request(process.argv[2] + path, { headers: { accept } });
    const context = { request, env: { ASSETS: { fetch } }, next: () => fetch(request.url) };
    const response = await (recipe.onRequest ? recipe.onRequest(context) : recipe.default(request, context));
    answers[`${accept.slice(5, 9)} ${path}`] = `${await response.text()}, varies by ${response.headers.get("vary")}`;
  }
}
console.log(JSON.stringify(answers));
"""


@pytest.mark.parametrize("recipe", [NETLIFY, CLOUDFLARE], ids=["netlify", "cloudflare"])
def test_an_agent_gets_the_copy_and_a_browser_the_page(server, tmp_path, recipe):
    copies = {"/index.md": "home", "/a.html.md": "a", "/b/index.html.md": "b"}
    server.serve({path: Answer(text, kind="text/markdown") for path, text in copies.items()})
    # Without a 404.html, Cloudflare answers any path with the start page.
    server.serve({path: Answer("page") for path in ("/", "/a", "/a.html", "/b", "/b/", "/no-copy", "/no-copy.md")})
    (tmp_path / "recipe.mjs").write_text(recipe)
    (tmp_path / "host.mjs").write_text(HOST)
    answers = json.loads(subprocess.check_output(["node", "host.mjs", server.origin], cwd=tmp_path))
    for_agents = {"/": "home", "/a": "a", "/a.html": "a", "/b": "b", "/b/": "b", "/no-copy": "page"}
    for path, text in for_agents.items():
        assert answers[f"mark {path}"] == f"{text}, varies by Accept"
        assert answers[f"html {path}"] == "page, varies by Accept"
