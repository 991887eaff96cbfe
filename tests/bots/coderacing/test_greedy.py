from math import pi

from bots.coderacing.greedy import Greedy
from bots.coderacing.in_process import race
from bots.coderacing.roads import find_route
from engines.coderacing.game import GAME
from engines.coderacing.map_file import read_map
from engines.coderacing.track import UNKNOWN
from tests.support.coderacing import FORKS, RING, place


def test_a_route_goes_round_rather_than_turn_about():
    tiles = list(read_map(RING).columns)
    assert find_route(tiles, (2, 0), (1, 0), [(0, 1)])[:3] == [(2, 0), (3, 0), (3, 1)]


def test_a_route_leads_through_fog():
    tiles = [bytes([UNKNOWN] * 3)] * 3
    assert find_route(tiles, (0, 0), (1, 0), [(2, 2)]) == [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)]


def test_greedy_finishes_a_track_with_forks_under_fog():
    engine = GAME.start(1, options={"car_collisions": False, "fog": True}, setup=FORKS)
    race(engine, Greedy)
    assert engine.seat_facts(0)["finished"]


def test_greedy_backs_away_from_a_wall():
    engine = GAME.start(1, options={"car_collisions": False, "ticks": 650}, setup=RING)
    [car] = engine.race.teams[0]
    car.turn_to(-pi / 2)
    place(engine.race, car, 1800, 190)
    race(engine, Greedy)
    assert car.next_waypoint > 1
