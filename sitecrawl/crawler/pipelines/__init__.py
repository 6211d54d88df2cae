"""Item pipelines. Each makes one decision; `addon` gives their order."""
