"""Everything that runs, times, stores, counts and shows matches."""
