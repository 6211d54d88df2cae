"""Every guess about a site, as pure functions. A guess may order, name or postpone; only proof may remove."""
