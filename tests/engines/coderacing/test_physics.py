from math import cos, hypot, pi, sin, sqrt
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engines.coderacing import physics, rules
from engines.coderacing.bodies import TYRE, Bonus, Projectile
from engines.coderacing.bounce import bounce, relative_velocity
from engines.coderacing.car import Car
from engines.coderacing.contacts import find_contact
from engines.coderacing.walls import Arc, Line, Post
from tests.support.coderacing import FORKS, bare_race, move, place, run_ticks, started

DIAGONAL = sqrt(0.5)
TOP_LEFT_ARC = Arc(160.0, 160.0, True, True)
angles = st.floats(-pi, pi)
speeds = st.floats(-40, 40)


def car_at(x, y, angle=0.0, car_type=0):
    car = Car(0, 0, car_type, x, y)
    car.turn_to(angle)
    return car


def tyre_at(x, y):
    return Projectile(TYRE, car_at(x, y), 0, 0.0, 0)


def described(contact):
    return contact.x, contact.y, contact.normal_x, contact.normal_y, contact.depth


def test_a_box_across_a_line_touches_between_the_crossings():
    contact = find_contact(car_at(400.0, 140.0), Line(0.0, 80.0, 800.0, 80.0))
    assert described(contact) == approx((400, 80, 0, -1, 10))


def test_a_disc_whose_centre_is_in_a_box_leaves_by_the_nearest_edge():
    contact = find_contact(car_at(0.0, 0.0), Post(10.0, 60.0, True, True))
    assert described(contact) == approx((10, 60, 0, -1, 90))


def test_coincident_discs_part_along_x():
    assert described(find_contact(tyre_at(5.0, 5.0), tyre_at(5.0, 5.0))) == (5, 5, 1, 0, 140)


def test_a_tyre_on_one_end_of_an_arc():
    assert described(find_contact(tyre_at(140.0, 160.0), TOP_LEFT_ARC)) == approx(
        (80, 160, -1, 0, 10)
    )


def test_a_tyre_on_both_ends_of_an_arc():
    contact = find_contact(tyre_at(140.0, 140.0), TOP_LEFT_ARC)
    depth = sqrt(70**2 - 2 * 40**2) - 20 * sqrt(2)
    assert described(contact) == approx((120, 120, -DIAGONAL, -DIAGONAL, depth))


def test_a_tyre_behind_an_arc():
    centre = 160 - 140 * DIAGONAL
    contact = find_contact(tyre_at(centre, centre), TOP_LEFT_ARC)
    assert described(contact)[2:] == approx((DIAGONAL, DIAGONAL, 10))


def test_a_box_behind_an_arc_is_pushed_farther_out():
    corner = 160 - 70 * DIAGONAL
    contact = find_contact(car_at(corner - 105, corner - 70), TOP_LEFT_ARC)
    assert described(contact) == approx((corner, corner, -DIAGONAL, -DIAGONAL, 10))


def test_a_bonus_across_an_arc_is_pushed_clear_and_stays_at_rest():
    race = bare_race()
    bonus = Bonus(120.0, 120.0, 0)
    race.add(bonus)
    run_ticks(race, 1)
    clear = 160 - 80 * DIAGONAL + 35
    assert (bonus.x, bonus.y) == approx((clear, clear))
    assert (bonus.vx, bonus.vy, bonus.spin, race.bonuses_settled) == (0, 0, 0, True)


@given(angles, angles, angles, st.floats(60, 130), st.tuples(*[speeds] * 4), st.booleans())
def test_a_bounce_keeps_momentum(first_angle, second_angle, bearing, distance, velocities, is_tyre):
    first = car_at(0.0, 0.0, first_angle)
    x, y = distance * cos(bearing), distance * sin(bearing)
    second = tyre_at(x, y) if is_tyre else car_at(x, y, second_angle, car_type=1)
    first.vx, first.vy, second.vx, second.vy = velocities

    def momentum():
        return [
            sum(body.mass * body.vx for body in (first, second)),
            sum(body.mass * body.vy for body in (first, second)),
            sum(
                body.mass * (body.x * body.vy - body.y * body.vx) + body.inertia * body.spin
                for body in (first, second)
            ),
        ]

    before = momentum()
    contact = find_contact(first, second)
    assert hypot(contact.normal_x, contact.normal_y) == approx(1)
    assert contact.depth > 0
    bounce(contact, *relative_velocity(contact))
    assert momentum() == approx(before, abs=1e-4)


@given(angles, speeds, speeds)
@settings(max_examples=10)
def test_a_coasting_car_never_gains_speed_in_the_open(angle, vx, vy):
    car = car_at(0.0, 0.0, angle)
    car.vx, car.vy = vx, vy
    for _ in range(200):
        before = hypot(car.vx, car.vy)
        car.move()
        assert hypot(car.vx, car.vy) <= before


def test_a_wall_gives_back_a_quarter_of_the_speed():
    race = bare_race()
    car = race.bodies[0]
    car.turn_to(-pi / 2)
    place(race, car, 1200, 186, vy=-20)
    run_ticks(race, 1)
    assert car.vy == approx(5, abs=0.05)
    assert car.durability == approx(0.94, abs=0.001)


def run_physics_plainly(race):
    race.arrange()
    for _ in range(10):
        for body in race.move_order:
            if not body.removed:
                body.move()
                if (body.x // 800, body.y // 800) != (body.column, body.row):
                    race.note_arrival(body)
        physics.take_turns(race, True)


def brawl(seed, seats):
    """Yields the state after each tick of a short race in which all are fast and well armed."""
    race, random = started(seed, seats=seats, setup=FORKS).race, Random(seed)
    race.tick = 200
    for _ in range(8):
        for car in race.cars:
            car.projectiles = car.oil_canisters = car.durability = 1
            car.throw_cooldown = car.oil_cooldown = 0
            car.vx += random.uniform(-20, 20)
            car.vy += random.uniform(-20, 20)
        moves = [move(1.0, random.uniform(-1, 1), throw=True, oil=True) for _ in range(4)]
        for _ in range(12):
            rules.play_tick(race, moves)
            yield race.scores.copy(), [(b.id, b.x, b.y, b.vx, b.vy, b.spin) for b in race.bodies]
    for car in race.cars:
        assert race.track.columns[car.column][car.row] and -pi <= car.angle <= pi


@pytest.mark.parametrize(("seed", "seats"), [(1, 4), (2, 2)])
def test_skipped_turns_change_no_bit(seed, seats):
    skipping = list(brawl(seed, seats))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rules, "run_physics", run_physics_plainly)
        assert list(brawl(seed, seats)) == skipping
