"""A gate: a form that many different URLs redirect to, such as an age check. It is no page of the site."""

from sitecrawl.rules.bot_checks import MAX_WORDS_ON_A_GATE
from sitecrawl.snapshot.run import Run

_FEWEST_SOURCES = 3
_DETAIL = "a form that other pages redirect to, such as an age check"

# Forms are grouped without their query, which may name the page to return to. A page is no gate if it is also linked
# directly, or is the target of a permanent redirect.
_BLOCK = """
    WITH forms AS (
        SELECT goal.key, substr(goal.key, 1, instr(goal.key || '?', '?') - 1) AS address
        FROM urls AS source
        JOIN urls AS goal ON goal.run = source.run AND goal.key = source.target
        JOIN documents ON documents.id = goal.document
        WHERE source.run = :run AND source.status IN (302, 303, 307) AND goal.hops > 0
          AND json_extract(facts, '$.has_form') AND coalesce(json_extract(facts, '$.words'), 0) <= :words
    )
    UPDATE urls SET (outcome, detail, document, fingerprint, cluster, canonical)
        = ('blocked', :detail, NULL, NULL, NULL, NULL)
    WHERE run = :run AND key IN (
        SELECT key FROM forms WHERE address IN (SELECT address FROM forms GROUP BY address HAVING count(*) >= :sources)
    )
"""


def block_gates(run: Run) -> None:
    values = {"run": run.id, "words": MAX_WORDS_ON_A_GATE, "detail": _DETAIL, "sources": _FEWEST_SOURCES}
    with run.db:
        run.db.execute(_BLOCK, values)
