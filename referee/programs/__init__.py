"""From a bot's files to a kept snapshot, and from that to a command that runs."""
