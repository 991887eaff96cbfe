"""From `arena.toml` and the command line to the plan of a run."""
