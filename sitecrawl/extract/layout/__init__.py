"""Learning from a site's own pages where their content is: `paths` names a layout, and `learning` gives its rule."""
