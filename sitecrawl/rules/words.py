"""The words that rules need where markup, structure and repetition cannot tell. Each pattern covers every language."""

import re


def _in_any_language(**patterns: str) -> re.Pattern[str]:
    """One pattern for the words of all the languages. It matches only from the start of a word."""
    return re.compile(rf"(?<![a-z])(?:{'|'.join(patterns.values())})", re.IGNORECASE)


CHANGED = _in_any_language(
    en=r"update|modified|lastmod|edited|generated|built|revised|revision|retrieved|changed|rendered",
    de=r"aktualisiert|geändert|bearbeitet|abgerufen",
    fr=r"mise? à jour|modifi(?:é|cation)",
    es=r"modificad[oa]|actualiza",
    pt=r"atualiza",
    it=r"aggiorna",
    nl=r"bijgewerkt",
    ru=r"обнов|измен",
    zh=r"更新|修改",
    ko=r"수정",
)
"""Stands beside the date in a line like "Last modified 3 May 2024"."""

ORIGIN = _in_any_language(en=r"source|defined in|permalink|commit", de=r"quelle")
"""Stands before a link to the revision that a page was made from."""

BY = _in_any_language(en=r"by", de=r"von", fr=r"par", es=r"por")
"""Before an editor's name."""

VIEWS = _in_any_language(
    en=r"(?:page ?)?views?|visits|hits|reads|viewed|accessed",
    de=r"aufrufe|zugriffe|ansichten",
    fr=r"vues",
    es=r"visitas|visualizaciones",
    pt=r"visualizações",
    it=r"visualizzazioni",
    ru=r"просмотр\w*",
    zh=r"次?浏览量?|次?阅读量?",
)
"""Beside the number of a counter."""

RECENTLY = _in_any_language(en=r"just now|yesterday|today|a few seconds ago|less than a minute ago")
"""Ages that have no number, which Babel lacks."""

TURNS_THE_PAGE = _in_any_language(
    signs=r"[«‹←].*",
    en=r"(?:prev|previous|next)(?: (?:page|post|article|chapter|topic))?(?: ?[:»›→].*)?|back to top|skip to .*",
)
"""The whole label of a link in a pager."""

ARROW = _in_any_language(en=r"(?:prev|previous|next|first|last|up|top|home|contents|index)(?: page)?")
"""The `alt` of a pager's picture."""

PAGER_LABELS = ("Next:", "Previous:", "Prev:", "Up:")
LETTERS_OF_A_BARE_PAGER = ("prevnext", "previousnext")

ASKS_FOR_EDITS = _in_any_language(
    en=r"\W*(?:(?:edit|improve|view)(?: this)?(?: page| doc| article)?(?: source)?(?: on git\w+)?|suggest (?:an )?"
    r"(?:edit|change)s?.*|(?:report|open|file) an? (?:issue|bug|problem)|(?:give|send|leave) feedback|back to top)\W*",
)
ASKS_FOR_FEEDBACK = _in_any_language(
    en=r"\s*(?:was|is|did)\s+this\s+(?:\w+\s+)?(?:helpful|useful|help(?:\s+you)?)\s*\?"
)

ACTION = _in_any_language(en=r"cop(?:y|ied)\b|(?:show|read|see|view) (?:more|less|all)|toggle|close$|menu$")
"""Opens the label of a button that acts on the page, and says nothing itself."""

MORE_ROWS = _in_any_language(
    any=r"^\d+$",
    en=r"(?:more|older|next page)\b",
    de=r"(?:mehr|weitere)\b",
    fr=r"(?:voir|afficher|charger) plus\b",
    es=r"más\b",
    pt=r"mais\b",
    ja=r"もっと",
    zh=r"更多",
)
"""The label of a button that extends or pages a list."""

# Found inside a word too, since a footer's lines are often joined without a space.
FINE_PRINT = re.compile(r"(?:©|\(c\)|copyright)\W*(?:19|20)\d\d|all rights reserved|trademarks? of", re.IGNORECASE)

LOGS_OUT = _in_any_language(
    en=r"(?:user)?(?:log|sign)(?:[-_ ]me)?[-_ ]?(?:out|off)|end(?: my)? session|session[/_-](?:end|destroy)",
    de=r"abmelden|ausloggen",
    fr=r"d[ée]conne(?:xion|cter)",
    es=r"cerrar[-_ ]sesi[óo]n|salir\b",
    pt=r"sair\b",
    it=r"esci\b",
    nl=r"uitloggen|afmelden",
    ru=r"выйти|выход",
    ja=r"ログアウト",
    zh=r"退出|注销|登出",
)
DELETES = _in_any_language(
    en=r"(?:delete|remove|destroy|trash)(?![a-z])",
    de=r"l(?:ö|oe)schen|entfernen",
    fr=r"supprimer",
    es=r"eliminar|borrar",
    pt=r"excluir|apagar",
    it=r"elimina\b",
    nl=r"verwijderen",
    ru=r"удалить",
    ja=r"削除",
    zh=r"删除",
)
