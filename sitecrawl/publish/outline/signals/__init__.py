"""The signals by which a site shows its structure. Each is read into a Grouping, and `tree` weighs those."""
