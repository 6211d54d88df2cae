"""Asking a language model which of a wave's URLs are worth fetching. Its answers are kept, so runs repeat."""

import asyncio

from sitecrawl.llm.intent import IntentFilter
from sitecrawl.models import Outcome, Verdict, Wave
from sitecrawl.snapshot.answer_cache import AnswerCache
from sitecrawl.snapshot.frontier import Frontier


async def filter_by_intent(frontier: Frontier, model: IntentFilter, wave: Wave) -> None:
    if wave.hops:
        return
    answers = AnswerCache(frontier.run.db)
    questions = {queued: f"{model.intent}\n{queued.url}" for queued in frontier.queued(wave)}
    batches = model.judge([queued.url for queued, question in questions.items() if answers.get(question) is None])
    while batch := await asyncio.to_thread(next, batches, None):
        answers.keep((f"{model.intent}\n{url}", "yes" if fits else "no") for url, fits in batch.items())
    refused = [queued for queued, question in questions.items() if answers.get(question) == "no"]
    frontier.refuse(refused, Verdict(Outcome.EXCLUDED, "not chosen for --intent"))
