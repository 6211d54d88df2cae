"""Rules that group pages by a site's sidebars, breadcrumbs and so on. Each makes a Grouping; `tree` weighs them."""
