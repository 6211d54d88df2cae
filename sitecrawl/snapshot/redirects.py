"""The redirects that a run assumed without sending a request."""

from sitecrawl.snapshot.run import Run

_REQUEUE = "UPDATE urls SET (outcome, detail, status, target) = (NULL, '', NULL, NULL) WHERE run = ? AND key = ?"


def assume_redirect(run: Run, key: str) -> bool:
    """Records that the URL is taken to redirect. Returns False if that was assumed before, and proved wrong."""
    run.db.execute("INSERT OR IGNORE INTO assumed_redirects (run, key) VALUES (?, ?)", (run.id, key))
    query = "SELECT is_wrong FROM assumed_redirects WHERE run = ? AND key = ?"
    return not run.db.execute(query, (run.id, key)).fetchone()[0]


def requeue_wrong_assumptions(run: Run) -> bool:
    """Queues each URL whose assumed target gave no page, and returns whether there were any.

    A target that is noindex, or redirects again, proves the assumption wrong unless it did the same in the last run.
    A wrong target that nothing else led to is deleted.
    """
    # CROSS JOIN forces the join order. Without it, SQLite 3.34 scans every URL of the run.
    settled = run.db.execute(
        """SELECT source.key, goal.key, goal.referrer = source.url AND goal.hops > source.hops,
                  goal.target IS source.key OR NOT (
                      goal.outcome IN ('published', 'ai-opt-out') OR EXISTS (
                          SELECT 1 FROM urls WHERE run = ? AND key = goal.key AND outcome IN ('noindex', 'redirect')
                          AND outcome = goal.outcome AND target IS goal.target))
           FROM assumed_redirects AS assumed INDEXED BY open_assumptions
           CROSS JOIN urls AS source ON source.run = assumed.run AND source.key = assumed.key
           JOIN urls AS goal ON goal.run = assumed.run AND goal.key = source.target
           WHERE assumed.run = ? AND is_wrong IS NULL AND goal.outcome NOT NULL""",
        (run.previous and run.previous.id, run.id),
    ).fetchall()
    with run.db:
        for key, target, is_our_guess, is_wrong in settled:
            run.db.execute(
                "UPDATE assumed_redirects SET is_wrong = ? WHERE run = ? AND key = ?", (is_wrong, run.id, key)
            )
            if is_wrong:
                run.db.execute(_REQUEUE, (run.id, key))
            if is_wrong and is_our_guess:
                run.db.execute("DELETE FROM urls WHERE run = ? AND key = ?", (run.id, target))
    return any(is_wrong for *_, is_wrong in settled)
