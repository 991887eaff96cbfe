"""The method of the fifth place in the contest: a distance map, and plans tried on a simulation."""
