"""The impulses with which two bodies in contact bounce and rub."""

from __future__ import annotations

from math import sqrt
from typing import Final

from engines.coderacing.bodies import WALL, length
from engines.coderacing.constants import EPSILON
from engines.coderacing.contacts import Contact

_ROOT_TWO: Final = sqrt(2.0)


def relative_velocity(contact: Contact) -> tuple[float, float]:
    """Of the first body against the second, at the contact's point."""
    first, second = contact.first, contact.second
    return (
        (first.vx - first.spin * (contact.y - first.y))
        - (second.vx - second.spin * (contact.y - second.y)),
        (first.vy + first.spin * (contact.x - first.x))
        - (second.vy + second.spin * (contact.x - second.x)),
    )


def bounce(contact: Contact, vx: float, vy: float) -> None:
    """Change both bodies' velocity and spin, given their relative velocity."""
    first, second = contact.first, contact.second
    normal_x, normal_y = contact.normal_x, contact.normal_y
    parting = vx * normal_x + vy * normal_y
    if parting >= EPSILON:
        return
    _change_speed(
        contact, normal_x, normal_y, -(1.0 + first.elasticity * second.elasticity) * parting
    )
    slide_x, slide_y = vx - normal_x * parting, vy - normal_y * parting
    slide = length(slide_x, slide_y)
    if slide < EPSILON:
        return
    friction = sqrt(first.grip * second.grip) * _ROOT_TWO * abs(parting) / length(vx, vy)
    if friction >= EPSILON:
        slide_x, slide_y = slide_x / slide, slide_y / slide
        _change_speed(contact, slide_x, slide_y, -friction * (vx * slide_x + vy * slide_y))


def _change_speed(contact: Contact, way_x: float, way_y: float, change: float) -> None:
    """Give the impulse along a unit vector that changes the relative speed by this much."""
    first, second = contact.first, contact.second
    first_arm = (contact.x - first.x) * way_y - (contact.y - first.y) * way_x
    second_arm = (contact.x - second.x) * way_y - (contact.y - second.y) * way_x
    impulse = change / (
        1.0 / first.mass
        + 1.0 / second.mass
        + first_arm * first_arm / first.inertia
        + second_arm * second_arm / second.inertia
    )
    if abs(impulse) < EPSILON:
        return
    if first.kind != WALL:
        first.vx += way_x * impulse / first.mass
        first.vy += way_y * impulse / first.mass
        first.spin += first_arm * impulse / first.inertia
    if second.kind != WALL:
        second.vx -= way_x * impulse / second.mass
        second.vy -= way_y * impulse / second.mass
        second.spin -= second_arm * impulse / second.inertia
