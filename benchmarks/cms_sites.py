"""Debian's MediaWiki and WordPress, installed into a temporary folder and filled. Neither may call out."""

import contextlib
import json
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cms_content import article_titles, blog_posts, wiki_dump
from cms_servers import apache, free_origin, mariadb, run
from harness import Served

_WIKI_SETTINGS = "$wgPingback = $wgEnableEmail = false;\n$wgJobRunRate = 0;\n$wgCacheDirectory = '{folder}/cache';\n"
_BLOG_SETTINGS = """<?php
const DB_HOST = 'localhost:{socket}', DB_NAME = 'blog', DB_USER = 'blog', DB_PASSWORD = '';
const WP_HOME = '{origin}', WP_SITEURL = WP_HOME, WP_DEFAULT_THEME = 'twentytwentyone';
const WP_HTTP_BLOCK_EXTERNAL = true, DISABLE_WP_CRON = true;
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
"""
_FILL_BLOG = """
const WP_INSTALLING = true;
function wp_new_blog_notification() {}
function wp_install_defaults() {}
require $argv[1] . '/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
$author = wp_install('Orchard diary', 'gardener', 'gardener@example.invalid', true)['user_id'];
$wp_rewrite->set_permalink_structure('/%year%/%monthnum%/%postname%/');
create_initial_taxonomies();
foreach (json_decode(stream_get_contents(STDIN), true) as $entry) {
    $entry += ['post_status' => 'publish', 'post_author' => $author];
    $id = wp_insert_post($entry + ['post_category' => [wp_create_category($entry['category'])]]);
    wp_set_post_tags($id, $entry['tags_input']);
    foreach ($entry['comments'] as $text) {
        wp_insert_comment(['comment_post_ID' => $id, 'comment_author' => 'A neighbour', 'comment_content' => $text]);
    }
}
delete_option('rewrite_rules');
"""


@dataclass(frozen=True)
class Site:
    served: Served
    articles: set[str]
    """Their paths."""


@contextlib.contextmanager
def _copy_of(package: str) -> Iterator[Path]:
    """A folder with the package in site/, less its link to the machine's own settings."""
    with tempfile.TemporaryDirectory() as folder:
        settings = shutil.ignore_patterns("LocalSettings.php", ".htaccess")
        shutil.copytree(Path("/usr/share", package), Path(folder, "site"), ignore=settings)
        yield Path(folder)


@contextlib.contextmanager
def mediawiki(count: int) -> Iterator[Site]:
    origin, titles = free_origin(), article_titles(count)
    with _copy_of("mediawiki") as folder:
        scripts = folder / "site" / "maintenance"
        options = [
            "--dbtype=sqlite",
            f"--dbpath={folder}/data",
            f"--server={origin}",
            "--scriptpath=",
            "--skins=Vector",
        ]
        run("php", scripts / "install.php", *options, f"--pass={secrets.token_hex()}", "Orchard wiki", "Gardener")
        with (folder / "site" / "LocalSettings.php").open("a") as settings:
            settings.write(_WIKI_SETTINGS.format(folder=folder))
        run("php", scripts / "importDump.php", text=wiki_dump(titles))
        run("php", scripts / "edit.php", "MediaWiki:Mainpage", text="Orchard")
        run("php", scripts / "runJobs.php")
        with apache(folder, origin) as served:
            yield Site(served, {f"/index.php/{title.replace(' ', '_')}" for title in titles})


@contextlib.contextmanager
def wordpress(count: int) -> Iterator[Site]:
    origin, posts = free_origin(), list(blog_posts(count))
    with _copy_of("wordpress") as folder, tempfile.TemporaryDirectory() as data:
        Path(data).chmod(0o711)  # Apache's user must reach the socket.
        with mariadb(Path(data), "blog") as socket:
            (folder / "site" / "wp-config.php").write_text(_BLOG_SETTINGS.format(socket=socket, origin=origin))
            run("php", "-r", _FILL_BLOG, folder / "site", text=json.dumps(posts))
            with apache(folder, origin) as served:
                yield Site(served, set(map(_permalink, posts)))


def _permalink(post: dict[str, object]) -> str:
    year, month, _ = str(post["post_date"]).split("-")
    return f"/{year}/{month}/{post['post_name']}/"
