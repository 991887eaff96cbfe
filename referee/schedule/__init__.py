"""Which matches a run plays, and when it has played enough."""
