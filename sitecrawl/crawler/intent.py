"""Asking a language model which of a wave's URLs are worth fetching. Its answers are kept, so runs repeat."""

import asyncio

from sitecrawl.llm.intent import IntentFilter
from sitecrawl.models import Outcome, Verdict, Wave
from sitecrawl.snapshot.answers import Answers
from sitecrawl.snapshot.frontier import FrontierRows
from sitecrawl.snapshot.run import Run


async def sift(run: Run, wave: Wave, model: IntentFilter) -> None:
    if wave.hops:
        return
    rows, answers = FrontierRows(run), Answers(run.db)
    questions = {lead: f"{model.intent}\n{lead.url}" for lead in rows.queued(wave)}
    batches = model.judge([lead.url for lead, question in questions.items() if answers.get(question) is None])
    while batch := await asyncio.to_thread(next, batches, None):
        answers.keep((f"{model.intent}\n{url}", "yes" if fits else "no") for url, fits in batch.items())
    refused = [lead for lead, question in questions.items() if answers.get(question) == "no"]
    rows.refuse(refused, Verdict(Outcome.EXCLUDED, "not chosen for --intent"))
