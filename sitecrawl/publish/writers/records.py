"""urls.jsonl and changes.json."""

from sitecrawl.publish.changes.change_set import ChangeSet, json_pieces
from sitecrawl.publish.staging import StagedFiles
from sitecrawl.publish.writers.jsonl import json_line
from sitecrawl.snapshot.run import Run


def write_urls_and_changes(run: Run, files: StagedFiles) -> StagedFiles:
    files.write_pieces("urls.jsonl", map(json_line, run.urls()))
    files.write_pieces("changes.json", json_pieces(ChangeSet.recorded(run)))
    return files
