"""The ways in which a site shows its structure. Each is read into a Signal, and `tree` weighs them."""
