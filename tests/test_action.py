"""The GitHub Action's shell steps."""

import re
import site
import sys
from pathlib import Path

import pytest
import yaml
from support.command import ROOT, execute
from support.pages import html, pages

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step.get("name"): step for step in ACTION["runs"]["steps"]}


@pytest.fixture
def run_step(tmp_path):
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(ROOT)}
    runner |= {"GITHUB_STEP_SUMMARY": "summary.md", "GITHUB_OUTPUT": "outputs.txt"}
    # The dependencies come from this environment, so that pip needs no network.
    runner |= {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_IGNORE_INSTALLED": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    runner |= {"PYTHONPATH": site.getsitepackages()[0]}

    def run(name, inputs):
        values = {name: each.get("default") for name, each in ACTION["inputs"].items()}
        values |= {"python-path": sys.executable} | inputs
        env = {key: values[re.search(r"([\w-]+) }}", value)[1]] for key, value in STEPS[name]["env"].items()}
        command = ["bash", "-eo", "pipefail", "-c", STEPS[name]["run"]]
        return execute(command, tmp_path / "sitecrawl-output", env=runner | env)

    return run


@pytest.fixture
def _installed(tmp_path):
    (tmp_path / "sitecrawl").symlink_to(Path(sys.executable).parents[1])


@pytest.mark.slow
def test_its_steps_install_crawl_a_folder_and_show_the_changes(run_step, tmp_path):
    inputs = {"url": str(ROOT / "example/site"), "base-url": "https://tides.example", "arguments": "--name=Two words\n"}
    for name in ("Install sitecrawl", "Crawl", "Show the changes"):
        result = run_step(name, inputs)
        assert result.status == 0, result.stderr
    assert result.text("llms.txt").startswith("# Two words\n")
    assert "https://tides.example/guide/install" in (tmp_path / "summary.md").read_text()


@pytest.mark.usefixtures("_installed")
def test_a_pause_is_no_failure_and_only_a_missing_snapshot_is_a_warning(server, run_step, tmp_path):
    paths = [f"/{n}" for n in range(30)]
    server.serve({"/": html("Home", paths), **pages(*paths)})
    paused = run_step("Crawl", {"url": server.origin, "max-time": "1s", "arguments": "--delay=0.2"})
    assert paused.status == 0, paused.stderr
    assert (tmp_path / "outputs.txt").read_text() == "paused=true\n"
    assert run_step("Crawl", {"url": server.origin}).status == 0
    summary = (tmp_path / "summary.md").read_text()
    assert summary.count("No snapshot was found") == 1
    assert summary.count("was paused after 1s") == 1


@pytest.mark.usefixtures("_installed")
def test_a_failed_crawl_fails_the_job_and_says_why(server, run_step, tmp_path):
    assert run_step("Crawl", {"url": f"{server.origin}/missing"}).status == 1
    assert "Error: " in (tmp_path / "summary.md").read_text()


def test_it_keeps_the_snapshot_of_a_job_that_was_stopped():
    assert STEPS["Keep the snapshot"]["if"] == "always()"
