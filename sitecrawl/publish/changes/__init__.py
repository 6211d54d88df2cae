"""What changed on the site between two runs, and how that is reported."""
