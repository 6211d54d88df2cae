"""Every dialect of markup becomes plain HTML, in small steps. Each rewrites the tree under a root."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.standardize import (
    callouts,
    code,
    controls,
    copies,
    footnotes,
    hidden,
    lists,
    math,
    media,
    roles,
    signatures,
    styles,
    tabs,
    times,
)

# Math is read before scripts go, and tabs before hidden panels do. Code is early, since that shrinks the tree.
STEPS = (
    math.mark_math,
    media.load_lazy_images,
    media.link_players,
    media.keep_drawn_labels,
    controls.show_fixed_fields,
    controls.remove_unreadable,
    code.mark_code_blocks,
    controls.remove_permalinks,
    signatures.mark_signatures,
    code.lift_links_from_code,
    tabs.label_panels,
    footnotes.mark_footnotes,
    roles.make_tables,
    hidden.remove_hidden,
    copies.drop_copies,
    times.write_ages_as_dates,
    styles.apply_styles,
    styles.bracket_readings,
    lists.mark_tasks,
    lists.open_layout_lists,
    controls.remove_controls,
    callouts.mark_callouts,
)


def standardize(root: Node) -> None:
    for step in STEPS:
        step(root)
