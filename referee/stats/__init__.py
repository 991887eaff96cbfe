"""Pure statistics. The block is the unit of evidence; docs/statistics.md gives the methods."""
