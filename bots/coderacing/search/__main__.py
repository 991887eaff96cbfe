import os

# numpy reads this when it is imported. The contest gave a bot one core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from bots.coderacing.search.driver import SearchDriver
from bots.coderacing.starter.client import play
from bots.environment import bot_seed, load_parameters

if __name__ == "__main__":
    parameters = load_parameters(__file__)
    play(lambda game: SearchDriver(game, parameters, bot_seed()))
