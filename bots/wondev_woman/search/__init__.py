"""Alpha-beta over a few promising actions, after reCurse, who came third in the contest."""
