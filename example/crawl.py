"""Serve the example site on loopback, and crawl it into output/example."""

import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).resolve().parent
OUTPUT = HERE.parent / "output" / "example"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path != "/sitemap.xml":
            return super().do_GET()
        text = (HERE / "site" / "sitemap.xml").read_text()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(text.replace("<loc>/", f"<loc>http://{self.headers['Host']}/").encode())
        return None

    def log_message(self, *_: object) -> None:
        pass


def main() -> int:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=HERE / "site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # The port is new each time, so an earlier snapshot would be of another site.
        shutil.rmtree(OUTPUT / ".sitecrawl", ignore_errors=True)
        arguments = [f"http://127.0.0.1:{server.server_port}/", "--output", os.path.relpath(OUTPUT)]
        print("$ sitecrawl", *arguments, file=sys.stderr)
        return subprocess.call([sys.executable, "-m", "sitecrawl", *arguments])


if __name__ == "__main__":
    sys.exit(main())
