"""Skeletons, skin weights, and motion computed for all the frames of a loop at once.

A figure faces +Z, so its left is +X. Joints named "*.L" get a mirrored twin, "*.R".
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from glb import Channel
from meshes import Floats, cross, floats, length, quaternion, smoothstep, unit

MIRROR = floats((-1, 1, 1))
SIDES = {"L": floats((1, 1, 1)), "R": MIRROR}


def vectors(x: ArrayLike = 0, y: ArrayLike = 0, z: ArrayLike = 0) -> Floats:
    return np.stack(np.broadcast_arrays(floats(x), floats(y), floats(z)), axis=-1)


def spin(turns: Floats) -> Floats:
    """Rotation matrices, from vectors along their axes whose lengths are in radians."""
    k, angle = cross(np.eye(3), unit(turns)[..., None, :]), length(turns)[..., None, None]
    return floats(np.eye(3) + np.sin(angle) * k + (1 - np.cos(angle)) * k @ k)


def euler(x: ArrayLike = 0, y: ArrayLike = 0, z: ArrayLike = 0) -> Floats:
    """Degrees about Z (lean to the right), then X (bow), then Y (turn to the left)."""
    radians = np.pi / 180
    return spin(radians * vectors(y=y)) @ spin(radians * vectors(x)) @ spin(radians * vectors(z=z))


def inverse(turns: Floats) -> Floats:
    return np.swapaxes(turns, -1, -2)


def apply(turns: Floats, points: ArrayLike) -> Floats:
    return floats(turns @ floats(points)[..., None])[..., 0]


def sided(turns: Floats, side: str) -> Floats:
    """A turn given for the left side, as it is on `side`."""
    return turns * np.outer(SIDES[side], SIDES[side])


def basis(along: Floats, across: ArrayLike) -> Floats:
    first, third = unit(along), unit(cross(along, across))
    return np.stack([first, cross(third, first), third], axis=-1)


def twin(name: str) -> str:
    return name.translate(str.maketrans("LR", "RL"))


@dataclass(frozen=True)
class Joint:
    """Its place and axes are in the world, in the pose that the mesh is modelled in."""

    name: str
    parent: str | None
    at: Floats
    axes: Floats = field(default_factory=lambda: np.eye(3))


class Skeleton:
    def __init__(self, joints: Sequence[Joint]) -> None:
        """Parents come before their children."""
        twins = [Joint(twin(j.name), twin(j.parent or ""), j.at * MIRROR, sided(j.axes, "R"))
                 for j in joints if j.name.endswith(".L")]
        self.joints = {joint.name: joint for joint in [*joints, *twins]}

    def rest(self, name: str) -> tuple[Floats, Floats]:
        """A joint's offset and turn in its parent's space."""
        joint = self.joints[name]
        if joint.parent is None:
            return joint.at, joint.axes
        parent = self.joints[joint.parent]
        return (joint.at - parent.at) @ parent.axes, parent.axes.T @ joint.axes

    def only(self, name: str, count: int = 1) -> Floats:
        """Weights that tie `count` vertices to one joint."""
        return floats(np.tile([other == name for other in self.joints], (count, 1)))

    def blend(self, weights: Floats, name: str, share: Floats) -> Floats:
        return weights + (self.only(name) - weights) * share[:, None]

    def chain(self, along: Floats, first: str, links: Mapping[str, tuple[float, float]]) -> Floats:
        """Weights that pass to each further joint as `along` crosses that joint's range."""
        weights = self.only(first, len(along))
        for name, (start, end) in links.items():
            weights = self.blend(weights, name, smoothstep(start, end, along))
        return weights

    def mirrored(self, weights: Floats) -> Floats:
        names = list(self.joints)
        return weights[:, [names.index(twin(name)) for name in names]]


class Motion:
    """One looping clip. Values have a row per frame; the frame that closes the loop is implied."""

    def __init__(self, skeleton: Skeleton, seconds: float, frames: int, beats: float,
                 start: float = 0) -> None:
        """Time is counted in `beats` to the loop, and the first frame is at the beat `start`."""
        self.skeleton, self.seconds, self.frames, self.beats = skeleton, seconds, frames, beats
        self.beat = floats((start + np.arange(frames) * beats / frames) % beats)
        self.turns: dict[str, Floats] = {}
        self.moves: dict[str, Floats] = {}
        self.face: dict[str, Floats] = {}

    def wave(self, period: float, peak: float = 0) -> Floats:
        """A cosine, whose period and first peak are in beats."""
        return floats(np.cos(2 * np.pi * (self.beat - peak) / period))

    def pulse(self, start: float, end: float, ease: float) -> Floats:
        """Rises to 1 after `start`, and is back at 0 by `end`."""
        since = (self.beat - start) % self.beats
        return smoothstep(0, ease, since) * smoothstep(end - start, end - start - ease, since)

    def keys(self, table: Mapping[float, ArrayLike], lag: ArrayLike = 0) -> Floats:
        """A smooth curve through values keyed by beat, with a row per component.

        It never overshoots, so that a foot stays put between equal keys. `lag` delays components.
        """
        times = np.concatenate([floats(list(table)) + self.beats * k for k in (-1, 0, 1)])
        values = np.tile(np.array(list(table.values())).reshape(len(table), -1).T, 3)
        curves = []
        for value, delay in zip(values, np.ones(len(values)) * floats(lag)):
            steps = np.diff(value) / np.diff(times)
            agree = np.maximum(steps[1:] * steps[:-1], 0)
            slopes = np.pad(2 * agree / np.where(agree > 0, steps[1:] + steps[:-1], 1), 1)
            now = (self.beat - delay) % self.beats
            i = np.searchsorted(times, now, side="right") - 1
            span = times[i + 1] - times[i]
            t = (now - times[i]) / span
            curves.append(value[i] + (value[i + 1] - value[i]) * smoothstep(0, 1, t)
                          + span * t * (1 - t) * (slopes[i] * (1 - t) - slopes[i + 1] * t))
        return floats(curves)

    def turn(self, name: str, turns: Floats) -> None:
        """Sets a joint's turn in its parent's space, as if it were on the left."""
        turns = sided(turns, "R") if name.endswith(".R") else turns
        self.turns[name] = np.broadcast_to(turns, (self.frames, 3, 3))

    def move(self, name: str, by: Floats) -> None:
        self.moves[name] = np.broadcast_to(self.skeleton.rest(name)[0] + by, (self.frames, 3))

    def world(self, name: str | None) -> tuple[Floats, Floats]:
        """A joint's places and axes."""
        if name is None:
            return np.zeros((self.frames, 3)), np.tile(np.eye(3), (self.frames, 1, 1))
        at, axes = self.world(self.skeleton.joints[name].parent)
        offset, turn = self.skeleton.rest(name)
        return at + apply(axes, self.moves.get(name, offset)), axes @ self.turns.get(name, turn)

    def orient(self, name: str, axes: Floats) -> None:
        """Sets a joint's axes in the world."""
        self.turns[name] = inverse(self.world(self.skeleton.joints[name].parent)[1]) @ axes

    def reach(self, limb: Sequence[str], goal: Floats, hinge: Floats) -> None:
        """Bends two bones to put the third joint at `goal`. The middle one turns about `hinge`."""
        top, middle, end = (self.skeleton.joints[name] for name in limb)
        upper, lower = length(middle.at - top.at), length(end.at - middle.at)
        start = self.world(top.name)[0]
        ahead = unit(goal - start)
        span = np.minimum(length(goal - start), 0.999 * (upper + lower))[:, None]
        along = (span**2 + upper**2 - lower**2) / (2 * span)
        outward = unit(cross(ahead, hinge))
        knee = ahead * along + outward * np.sqrt(upper**2 - along**2)
        for joint, child, bone in (top, middle, knee), (middle, end, ahead * span - knee):
            modelled = basis(child.at - joint.at, joint.axes[:, 0])
            self.orient(joint.name, basis(bone, cross(outward, ahead)) @ modelled.T @ joint.axes)

    def trail(self, name: str, tip: ArrayLike, hertz: float, damping: float,
              limit: float = 50) -> None:
        """Follow-through: the joint's tip, given in its own space, chases its place on a spring.

        The spring is solved for each harmonic of the loop, so the result loops exactly. The joint
        gives way by less than `limit` degrees.
        """
        at, axes = self.world(name)
        bone = apply(axes, tip)
        ratio = np.fft.rfftfreq(self.frames, self.seconds / self.frames)[:, None] / hertz
        response = 1 / (1 - ratio**2 + 2j * damping * ratio)
        chased = np.fft.irfft(np.fft.rfft(at + bone, axis=0) * response, self.frames, axis=0)
        give, most = cross(unit(bone), chased - at) / length(tip), np.radians(limit)
        self.orient(name, spin(unit(give) * most * np.tanh(length(give) / most)[:, None]) @ axes)

    def channels(self, nodes: Mapping[str, int], targets: Sequence[str]) -> list[Channel]:
        """`nodes` names the joints' nodes and, if there are morph targets, the "face"."""
        tracks = [(nodes[name], "translation", moves) for name, moves in self.moves.items()]
        tracks += [(nodes[name], "rotation", floats([quaternion(turn) for turn in turns]))
                   for name, turns in self.turns.items()]
        if targets:
            weights = [self.face.get(name, 0 * self.beat) for name in targets]
            tracks.append((nodes["face"], "weights", np.clip(floats(weights).T, 0, 1)))
        channels = []
        for node, path, values in tracks:
            held = values[:1] if np.allclose(values, values[0]) else values
            times = np.linspace(0, self.seconds, len(held) + 1)
            channels.append((node, path, times, np.vstack([held, held[:1]])))
        return channels
