"""Politeness and limits. Each middleware makes one decision."""
