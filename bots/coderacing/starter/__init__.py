"""The starter kit: a first bot, and the protocol client that the shipped bots use too."""
