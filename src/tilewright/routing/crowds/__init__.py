"""Many units at once: plans, single ticks and gathering. Imported on first use."""
