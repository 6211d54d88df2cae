"""What a page says about itself and its site, beside its text."""
