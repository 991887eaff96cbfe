"""The game's figures. Lengths are in the track's units, times in ticks and angles in radians."""

from math import sqrt
from typing import Final

EPSILON: Final = 1e-7
SUB_STEPS: Final = 10
SUB_STEP: Final = 0.1

TILE: Final = 800.0
#: The strip along a closed side that a wall cuts off, and the radius of arcs and posts.
MARGIN: Final = 80.0

CARS: Final = 4
LAPS: Final = 2
FROZEN_TICKS: Final = 180
#: The share of the lap time that the others have left once a car has finished.
DEADLINE_SHARE: Final = 0.4

FINISH_POINTS: Final = (512, 256, 128, 64)
LAP_POINTS: Final = 1000
WAYPOINTS_SHARE: Final = 0.5
POINTS_PER_DAMAGE: Final = 100.0
WRECK_POINTS: Final = 100
BONUS_POINTS: Final = 100

CAR_LENGTH: Final = 210.0
CAR_WIDTH: Final = 140.0
CAR_REACH: Final = sqrt(CAR_LENGTH * CAR_LENGTH + CAR_WIDTH * CAR_WIDTH) / 2
BUGGY: Final = 0
JEEP: Final = 1
#: By car type: mass, forward force, reverse force.
CAR_TYPES: Final[tuple[tuple[float, float, float], ...]] = (
    (1250.0, 312.5, 234.375),
    (1500.0, 375.0, 281.25),
)
POWER_RATE: Final = 0.025
WHEEL_RATE: Final = 0.05
STEERING: Final = 0.0017453292519943296
IMPACT_DAMAGE: Final = 0.003
LEAST_IMPACT_DAMAGE: Final = 0.01
REPAIR_TICKS: Final = 300

AIR_FRICTION: Final = 0.0075
#: What the air leaves of a speed after a sub-step: (1 − AIR_FRICTION) ** SUB_STEP.
AIR_KEEPS: Final = 0.9992474566608003
LENGTHWISE_FRICTION: Final = 0.001
CROSSWISE_FRICTION: Final = 0.25
ROTARY_FRICTION: Final = 0.008726646259971648
OILED_ROTARY_FRICTION: Final = 0.0017453292519943296

THROW_COOLDOWN: Final = 60
NITRO_COOLDOWN: Final = 120
OIL_COOLDOWN: Final = 120
NITRO_POWER: Final = 2.0
NITRO_TICKS: Final = 120

THROW_SPEED: Final = 60.0
WASHER_RADIUS: Final = 20.0
WASHER_MASS: Final = 10.0
WASHER_DAMAGE: Final = 0.15
WASHER_SPREAD: Final = 0.03490658503988659
TYRE_RADIUS: Final = 70.0
TYRE_MASS: Final = 1000.0
TYRE_DAMAGE: Final = 0.35
#: A tyre that leaves a bounce with no more than this share of its first speed vanishes.
TYRE_SPENT_SHARE: Final = 0.25

SLICK_RADIUS: Final = 150.0
SLICK_GAP: Final = 10.0
SLICK_LIFE: Final = 600
OILED_TICKS: Final = 60
SKID_SPIN: Final = 0.0023271056693257726

BONUS_SIZE: Final = 70.0
BONUS_MASS: Final = 100.0
BONUS_CHANCE: Final = 0.0015
REPAIR_KIT: Final = 0
AMMUNITION: Final = 1
NITRO_CHARGE: Final = 2
OIL_CANISTER: Final = 3
POINTS: Final = 4
BONUS_TYPES: Final = 5
