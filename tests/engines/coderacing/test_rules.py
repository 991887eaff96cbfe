from math import inf, nan

import pytest
from pytest import approx

from engines.coderacing import constants
from engines.coderacing.bodies import Bonus, Slick
from engines.coderacing.rules import play_tick
from tests.support.coderacing import IDLE, bare_race, move, place, run_ticks, started


@pytest.fixture
def race():
    return bare_race()


@pytest.fixture
def car(race):
    return race.bodies[0]


def visit(race, car, tiles):
    for column, row in tiles:
        place(race, car, column * 800 + 400, row * 800 + 400)
        run_ticks(race, 1)


def test_two_seats_alternate_on_the_grid_with_one_car_of_each_type():
    teams = started(seats=2, car="jeep").race.teams
    assert [[(car.y, car.mass) for car in team] for team in teams] == [
        [(166, 1500), (478, 1250)],
        [(322, 1500), (634, 1250)],
    ]


def test_the_engine_revs_during_the_freeze_but_does_not_push(race, car):
    race.tick = 140
    run_ticks(race, 40, move(1.0))
    assert (car.x, car.power) == (1200, approx(1))
    run_ticks(race, 1, move(1.0))
    assert car.vx == approx(0.248, abs=0.001)


@pytest.mark.parametrize("wish", [nan, inf, -inf])
def test_a_wish_that_is_not_finite_leaves_its_control_alone(race, car, wish):
    run_ticks(race, 2, move(1.0, 1.0, brake=True))
    run_ticks(race, 1, move(wish, wish))
    assert (car.power, car.wheel, car.lengthwise_friction) == (0.05, 0.1, 0.25)


def test_nitro_doubles_the_power_for_120_ticks(race, car):
    run_ticks(race, 120, move(brake=True, nitro=True))
    assert (car.power, car.nitro_charges) == (2, 0)
    run_ticks(race, 1, move(brake=True, nitro=True))
    assert car.power == 0.975


def test_three_washers_earn_their_damage(race, car):
    target = race.bodies[1]
    place(race, target, 1700, 400)
    run_ticks(race, 10, move(throw=True))
    assert (car.durability, target.durability, race.scores[0], race.projectiles) == (
        1,
        0.55,
        45,
        [],
    )


def test_a_wreck_earns_100_more_and_is_repaired_after_300_ticks(race, car):
    target = race.bodies[1]
    place(race, target, 1400 + 30, 400)
    target.durability = 0.1
    run_ticks(race, 2, move(throw=True))
    assert (target.durability, race.scores[0]) == (0, 110)
    assert race.events == [(201, "seat 1 is wrecked by seat 0")]
    run_ticks(race, 299)
    assert target.is_wrecked()
    run_ticks(race, 1)
    assert target.durability == 1


def test_harming_a_teammate_earns_nothing():
    race = bare_race(seats=2)
    teammate = race.teams[0][1]
    place(race, teammate, 1700, 400)
    run_ticks(race, 10, move(throw=True))
    assert (teammate.durability, race.scores) == (0.55, [0, 0])


def test_a_tyre_that_comes_back_from_a_wall_hurts_its_thrower():
    race = bare_race(car="jeep")
    car = race.bodies[0]
    place(race, car, 2390, 400)
    run_ticks(race, 40, move(throw=True))
    assert car.durability == approx(1 - 30 / 60 * 0.35)
    assert race.scores[0] == 0


def test_a_washer_passes_walls_and_is_forgotten_far_away(race):
    run_ticks(race, 99, move(throw=True))
    assert len(race.projectiles) == 3
    run_ticks(race, 2)
    assert race.projectiles == []


def test_a_slick_makes_a_car_skid_and_wears_out(race, car):
    slick = Slick(car.x + 150, car.y)
    race.add(slick)
    place(race, car, car.x, car.y, vx=10)
    run_ticks(race, 1)
    assert (car.oiled_ticks, slick.life, car.crosswise_friction) == (59, 539, 0.001)
    assert abs(car.spin) == approx(0.0215, abs=0.001)


@pytest.mark.parametrize(
    ("bonus_type", "expected"),
    [
        (constants.REPAIR_KIT, (1, 1, 1, 1, 0)),
        (constants.AMMUNITION, (0.5, 2, 1, 1, 0)),
        (constants.NITRO_CHARGE, (0.5, 1, 2, 1, 0)),
        (constants.OIL_CANISTER, (0.5, 1, 1, 2, 0)),
        (constants.POINTS, (0.5, 1, 1, 1, 100)),
    ],
)
def test_a_bonus_is_picked_up(race, car, bonus_type, expected):
    car.durability = 0.5
    race.add(Bonus(car.x + 139, car.y, bonus_type))
    run_ticks(race, 1)
    stocks = car.projectiles, car.nitro_charges, car.oil_canisters
    assert (car.durability, *stocks, race.scores[0]) == expected
    assert race.bonuses == []


def test_cars_can_be_told_to_pass_through_each_other():
    race = bare_race(car_collisions=False)
    place(race, race.bodies[1], 1210, 400)
    play_tick(race, [IDLE] * 4)
    assert [car.x for car in race.bodies[:2]] == [1200, 1210]


def test_a_waypoint_counts_on_its_far_edge_too(race, car):
    place(race, car, 2800, 800)
    run_ticks(race, 1)
    assert (car.next_waypoint, race.scores[0]) == (2, 166)


def test_two_laps_finish_a_car_and_set_the_deadline(race, car):
    lap = [(3, 0), (3, 2), (0, 2), (1, 0)]
    visit(race, car, lap)
    assert (race.scores[0], car.nitro_charges, car.is_finished()) == (1000, 2, False)
    visit(race, car, lap * 2)
    assert (race.scores[0], car.place, race.last_tick) == (2512, 1, 207 + 336)
    assert [event.text for event in race.events] == [
        "seat 0 completes lap 1",
        "seat 0 finishes first",
    ]
