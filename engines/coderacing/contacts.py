"""Where two bodies touch. Each pair of shapes has its own method, as in the organiser's library."""

from __future__ import annotations

from math import cos, inf, sin, sqrt
from typing import Final

from engines.coderacing.bodies import PI, Body, Box, length
from engines.coderacing.constants import EPSILON, MARGIN
from engines.coderacing.segment import Segment
from engines.coderacing.walls import Arc, Line

Point = tuple[float, float]

#: Bodies that a quick estimate puts farther apart than this do not touch, whatever the rounding.
SURELY_APART: Final = 0.01


class Contact:
    """A point, a unit normal from the second body towards the first, and their overlap."""

    def __init__(
        self, first: Body, second: Body, point: Point, normal: Point, depth: float
    ) -> None:
        self.first = first
        self.second = second
        self.x, self.y = point
        self.normal_x, self.normal_y = normal
        self.depth = depth


def find_contact(body: Body, other: Body) -> Contact | None:
    """`body` is not a wall; `other` may be."""
    if isinstance(body, Box):
        if isinstance(other, Line):
            return _line_and_box(other, body)
        if isinstance(other, Arc):
            return _box_and_arc(body, other)
        if isinstance(other, Box):
            return _boxes(body, other) if body.id < other.id else _boxes(other, body)
        return _box_and_disc(body, other)
    if isinstance(other, Line):
        return _point_and_disc(other, other.segment.nearest(body.x, body.y), body)
    if isinstance(other, Arc):
        return _arc_and_disc(other, body)
    if isinstance(other, Box):
        return _box_and_disc(other, body)
    return _discs(body, other)


def _line_and_box(wall: Line, box: Box) -> Contact | None:
    line = wall.segment
    edges = box.edges()
    least, greatest = inf, -inf
    for edge in edges:
        side = line.side(edge.x1, edge.y1)
        if side < least:
            least = side
        if side > greatest:
            greatest = side
    if least > 0.0 or greatest < 0.0:
        return None
    crossings = _line_crossings(line, edges)
    if not crossings:
        return None
    sum_x = sum_y = 0.0
    for x, y in crossings:
        sum_x += x
        sum_y += y
    middle = sum_x / len(crossings), sum_y / len(crossings)
    if line.side(box.x, box.y) > 0.0:
        return Contact(wall, box, middle, _opposite(line.normal()), -least)
    return Contact(wall, box, middle, line.normal(), greatest)


def _line_crossings(line: Segment, edges: list[Segment]) -> list[Point]:
    crossings: list[Point] = []
    for edge in edges:
        determinant = line.a * edge.b - edge.a * line.b
        if abs(determinant) < EPSILON:
            continue
        x = (line.b * edge.c - edge.b * line.c) / determinant
        y = (edge.a * line.c - line.a * edge.c) / determinant
        if edge.spans(x, y) and line.spans(x, y):
            for kept_x, kept_y in crossings:
                if abs(x - kept_x) < EPSILON and abs(y - kept_y) < EPSILON:
                    break
            else:
                crossings.append((x, y))
    return crossings


def _boxes(first: Box, second: Box) -> Contact | None:
    if _gap_along_axes(first, second) > SURELY_APART:
        return None
    if _gap_along_axes(second, first) > SURELY_APART:
        return None
    first_edges, second_edges = first.edges(), second.edges()
    side, edge, corner = _shallowest(first_edges, second_edges)
    other_side, other_edge, other_corner = _shallowest(second_edges, first_edges)
    if side > 0.0 or other_side > 0.0:
        return None
    if other_side > side:
        return Contact(first, second, other_corner, other_edge.normal(), -other_side)
    return Contact(first, second, corner, _opposite(edge.normal()), -side)


def _gap_along_axes(box: Box, other: Box) -> float:
    dx, dy = other.x - box.x, other.y - box.y
    cosine = abs(box.heading_x * other.heading_x + box.heading_y * other.heading_y)
    sine = abs(box.heading_x * other.heading_y - box.heading_y * other.heading_x)
    along = abs(dx * box.heading_x + dy * box.heading_y) - box.half_length
    along -= other.half_length * cosine + other.half_width * sine
    across = abs(dy * box.heading_x - dx * box.heading_y) - box.half_width
    across -= other.half_length * sine + other.half_width * cosine
    return along if along > across else across


def _shallowest(edges: list[Segment], others: list[Segment]) -> tuple[float, Segment, Point]:
    """The edge that the other box is least far behind, with that side and its deepest corner."""
    greatest, best_edge, best_corner = -inf, edges[0], others[0]
    for edge in edges:
        least, deepest = inf, others[0]
        for other in others:
            side = edge.side(other.x1, other.y1)
            if side < least:
                least, deepest = side, other
        if least > greatest:
            greatest, best_edge, best_corner = least, edge, deepest
    return greatest, best_edge, (best_corner.x1, best_corner.y1)


def _box_and_disc(box: Box, disc: Body) -> Contact | None:
    if box.distance_to(disc.x, disc.y) - disc.reach > SURELY_APART:
        return None
    edges = box.edges()
    if all(edge.side(disc.x, disc.y) < EPSILON for edge in edges):
        closest = edges[0]
        for edge in edges:
            if abs(edge.side(disc.x, disc.y)) < abs(closest.side(disc.x, disc.y)):
                closest = edge
        depth = disc.reach - closest.side(disc.x, disc.y)
        return Contact(box, disc, (disc.x, disc.y), _opposite(closest.normal()), depth)
    nearest = _nearest([edge.nearest(disc.x, disc.y) for edge in edges], disc)
    return _point_and_disc(box, nearest, disc)


def _point_and_disc(owner: Body, point: Point, disc: Body) -> Contact | None:
    distance = _distance(point, disc)
    if distance > disc.reach:
        return None
    normal = _direction(point[0] - disc.x, point[1] - disc.y)
    return Contact(owner, disc, point, normal, disc.reach - distance)


def _discs(first: Body, second: Body) -> Contact | None:
    dx, dy = first.x - second.x, first.y - second.y
    distance, radii = length(dx, dy), first.reach + second.reach
    if distance > radii:
        return None
    point = second.x + dx * second.reach / radii, second.y + dy * second.reach / radii
    return Contact(first, second, point, _direction(dx, dy), radii - distance)


def _box_and_arc(box: Box, arc: Arc) -> Contact | None:
    distance = length(box.x - arc.x, box.y - arc.y)
    if distance < abs(box.reach - MARGIN) or distance > box.reach + MARGIN:
        return None
    choices = _arc_crossings_and_corners(arc, box)
    if not choices:
        return None
    first_x, first_y = choices[0]
    between = (arc.x - first_x) * (box.x - first_x) + (arc.y - first_y) * (box.y - first_y) < 0.0
    if distance > MARGIN - EPSILON and between:
        point = _nearest(choices, arc)
        normal = _direction(point[0] - arc.x, point[1] - arc.y)
        return Contact(box, arc, point, normal, MARGIN - _distance(point, arc))
    point = choices[0]
    for choice in choices:
        if _distance(choice, arc) > _distance(point, arc) and arc.faces(choice[0], choice[1]):
            point = choice
    normal = _direction(arc.x - point[0], arc.y - point[1])
    return Contact(box, arc, point, normal, _distance(point, arc) - MARGIN)


def _arc_crossings_and_corners(arc: Arc, box: Box) -> list[Point]:
    """Each point where the arc cuts an edge, followed by that edge's two corners."""
    points: list[Point] = []
    for edge in box.edges():
        side = edge.side(arc.x, arc.y)
        if abs(side) > MARGIN:
            continue
        normal_x, normal_y = edge.normal()
        foot_x, foot_y = arc.x - side * normal_x, arc.y - side * normal_y
        half_chord = sqrt(MARGIN * MARGIN - side * side)
        for offset in (half_chord, -half_chord):
            x, y = foot_x - normal_y * offset, foot_y + normal_x * offset
            if edge.spans(x, y) and arc.faces(x, y):
                points += [(x, y), (edge.x1, edge.y1), (edge.x2, edge.y2)]
    return points


def _arc_and_disc(arc: Arc, disc: Body) -> Contact | None:
    radius = disc.reach
    distance = length(disc.x - arc.x, disc.y - arc.y)
    if distance > MARGIN + radius or distance < MARGIN - radius:
        return None
    ends = [
        (arc.x + MARGIN * cos(angle), arc.y + MARGIN * sin(angle))
        for angle in [arc.first_angle, arc.first_angle + PI / 2]
    ]
    covered = [end for end in ends if _distance(end, disc) <= radius]
    if len(covered) == 2:
        return _arc_ends_and_disc(arc, ends, disc)
    if covered:
        return _point_and_disc(arc, covered[0], disc)
    out_x, out_y = _direction(disc.x - arc.x, disc.y - arc.y)
    to_chord = (distance * distance + MARGIN * MARGIN - radius * radius) / (2 * distance)
    x, y = arc.x + to_chord * out_x, arc.y + to_chord * out_y
    half_chord = _other_leg(MARGIN, to_chord)
    for offset in (half_chord, -half_chord):
        if not arc.faces(x - out_y * offset, y + out_x * offset):
            return None
    if distance > MARGIN - EPSILON:
        return Contact(arc, disc, (x, y), (-out_x, -out_y), MARGIN + radius - distance)
    return Contact(arc, disc, (x, y), (out_x, out_y), distance + radius - MARGIN)


def _arc_ends_and_disc(arc: Arc, ends: list[Point], disc: Body) -> Contact:
    middle = (ends[0][0] + ends[1][0]) / 2, (ends[0][1] + ends[1][1]) / 2
    normal_x, normal_y = _direction(middle[0] - disc.x, middle[1] - disc.y)
    depth = -inf
    for x, y in ends:
        along = (x - disc.x) * normal_x + (y - disc.y) * normal_y
        across = (x - disc.x) * normal_y - (y - disc.y) * normal_x
        depth = max(depth, _other_leg(disc.reach, across) - abs(along))
    return Contact(arc, disc, middle, (normal_x, normal_y), depth)


def _other_leg(hypotenuse: float, leg: float) -> float:
    return sqrt(max(hypotenuse * hypotenuse - leg * leg, 0.0))


def _nearest(points: list[Point], body: Body) -> Point:
    least, nearest = inf, points[0]
    for point in points:
        distance = _distance(point, body)
        if distance < least:
            least, nearest = distance, point
    return nearest


def _distance(point: Point, body: Body) -> float:
    return length(point[0] - body.x, point[1] - body.y)


def _direction(x: float, y: float) -> Point:
    size = length(x, y)
    return (1.0, 0.0) if size < EPSILON else (x / size, y / size)


def _opposite(vector: Point) -> Point:
    return -vector[0], -vector[1]
