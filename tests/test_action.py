"""The GitHub Action's shell steps."""

import re
import site

import pytest
import yaml
from support.command import ROOT, execute

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.mark.slow
def test_its_steps_install_crawl_a_folder_and_show_the_changes(tmp_path):
    inputs = {name: each.get("default") for name, each in ACTION["inputs"].items()}
    inputs |= {
        "url": str(ROOT / "example/site"),
        "base-url": "https://tides.example",
        "arguments": "--name=Two words\n",
    }
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": "summary.md"}
    # The dependencies come from this environment, so that pip needs no network.
    runner |= {
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_IGNORE_INSTALLED": "1",
        "PIP_NO_BUILD_ISOLATION": "0",
        "PYTHONPATH": site.getsitepackages()[0],
    }
    for step in (step for step in ACTION["runs"]["steps"] if "run" in step):
        own = {name: inputs[re.search(r"inputs\.([\w-]+)", value)[1]] for name, value in step.get("env", {}).items()}
        result = execute(
            ["bash", "-eo", "pipefail", "-c", step["run"]], tmp_path / "sitecrawl-output", env=runner | own
        )
        assert result.status == 0, result.stderr
    assert result.text("llms.txt").startswith("# Two words\n")
    assert "https://tides.example/guide/install" in (tmp_path / "summary.md").read_text()


def test_it_keeps_the_snapshot_of_a_job_that_was_stopped():
    [saving] = [step for step in ACTION["runs"]["steps"] if "cache/save" in step.get("uses", "")]
    assert saving["if"] == "always()"
