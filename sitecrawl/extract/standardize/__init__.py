"""Rewrites the markup of many site generators as plain HTML. Each step modifies the tree under a root."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.standardize import (
    callouts,
    code,
    code_rows,
    controls,
    copies,
    footnotes,
    grids,
    hidden,
    lists,
    math,
    media,
    members,
    signatures,
    styles,
    tabs,
    ticks,
    values,
)

# The order matters. Math is read before scripts are removed, and tabs before hidden panels are.
# Code blocks come early because replacing a highlighter's spans makes the tree much smaller.
STEPS = (
    math.mark_math,
    media.load_lazy_images,
    ticks.write_ticks,
    values.finish_counters,
    media.link_players,
    media.keep_drawn_labels,
    controls.show_fixed_fields,
    hidden.mark_panels_of_options,
    controls.remove_unreadable,
    code_rows.join_numbered_rows,
    code_rows.join_line_boxes,
    code.mark_code_blocks,
    controls.remove_permalinks,
    signatures.mark_signatures,
    code.lift_links_from_code,
    tabs.label_panels,
    footnotes.mark_footnotes,
    grids.make_tables,
    hidden.remove_hidden,
    copies.drop_clones,
    grids.make_tables_of_grids,
    members.list_members,
    values.write_ages_as_dates,
    styles.mark_raised_figures,
    styles.join_split_words,
    styles.add_spaces,
    styles.keep_lines,
    styles.mark_emphasis,
    styles.mark_blocks,
    styles.bracket_readings,
    lists.mark_tasks,
    lists.open_layout_lists,
    controls.remove_controls,
    callouts.mark_callouts,
    callouts.mark_callouts_with_icons,
)


def standardize(root: Node) -> None:
    for step in STEPS:
        step(root)
