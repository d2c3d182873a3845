"""The dancer's clips. Angles are in degrees, and each limb is posed as if it were the left one."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from figures.dancer_body import BALL_Z, GRIP, HEEL_Z, LEG_X, SCARF, SKELETON, TAIL, TAIL_JOINTS
from figures.rig import SIDES, Motion, Skeleton, apply, euler, sided, vectors
from meshes import Floats, floats, smoothstep

RIG = Skeleton([*(joint for name, joint in SKELETON.joints.items() if ".R" not in name), GRIP])
FPS = 24
FIST = 78
ARM_LAG = (0, 0, 0.04, 0.08, 0.1, 0.16, 0.16)  # in beats: a gesture travels down the arm


def trunk(m: Motion, shift: Floats, hips: Floats, chest: Floats, head: Floats,
          heading: ArrayLike = 0) -> None:
    """Rows of (bow, turn, lean). The chest's and head's are not relative to the joints below."""
    facing = euler(y=heading)
    m.move("hips", apply(facing, shift))
    shares = {"hips": hips, "spine": (hips + chest) / 2, "chest": chest,
              "neck": (chest + head) / 2, "head": head}
    for name, angles in shares.items():
        m.orient(name, facing @ euler(*angles.T))


def arm(m: Motion, side: str, swing: ArrayLike, out: ArrayLike, roll: ArrayLike, bend: ArrayLike,
        twist: ArrayLike = 0, flex: ArrayLike = 0, curl: ArrayLike = FIST) -> None:
    """With every angle 0, the arm hangs straight with its palm open toward the thigh."""
    shrug = 20 * smoothstep(30, 150, out) - 3
    m.turn(f"collar.{side}", euler(y=-0.12 * floats(swing), z=shrug))
    m.turn(f"arm.{side}", euler(-floats(swing), z=floats(out) - shrug) @ euler(y=roll))
    m.turn(f"forearm.{side}", euler(-floats(bend)))
    m.turn(f"hand.{side}", euler(y=twist, z=-floats(flex)))
    m.turn(f"fingers.{side}", euler(z=-floats(curl)))
    m.turn(f"fingertips.{side}", euler(z=-1.1 * floats(curl)))
    m.turn(f"thumb.{side}", euler(0.3 * floats(curl), -0.6 * floats(curl)))


def leg(m: Motion, side: str, out: ArrayLike, lift: ArrayLike, ahead: ArrayLike,
        pitch: ArrayLike = 0, splay: ArrayLike = 12, heading: ArrayLike = 0) -> None:
    """Plants a foot. A positive pitch rolls it onto the ball, and a negative one onto the heel."""
    facing, yaw, tilt = euler(y=heading), euler(y=splay), floats(pitch) + 0 * m.beat
    ball = vectors(0, 0.02, BALL_Z)
    pivot = np.where(tilt[:, None] > 0, ball, vectors(0, 0, HEEL_Z))
    ankle = pivot + apply(euler(tilt), RIG.joints["foot.L"].at - (LEG_X, 0, 0) - pivot)
    goal = vectors(out, lift, ahead) + ball + apply(yaw, ankle - ball)
    axes = facing @ sided(yaw @ euler(tilt), side)
    limb = [f"{name}.{side}" for name in ("thigh", "shin", "foot")]
    m.reach(limb, apply(facing, goal * SIDES[side]), axes[..., 0])
    m.orient(limb[2], axes)
    m.turn(f"toe.{side}", euler(-np.maximum(tilt, 0) * smoothstep(0.07, 0.01, lift)))


def follow_through(m: Motion, wag: float, period: float, breeze: float = 0) -> Motion:
    """Lets the tail, ears, scarf and lantern trail behind whatever carries them.

    The tail is held to the right, where it shows from the front and balances the lantern.
    """
    for index, (name, ring) in enumerate(TAIL_JOINTS.items()):
        swish = wag * m.wave(period, index * period / 9)
        m.turn(name, euler(y=swish + 21) if index < 2 else euler(z=swish + 7))
        m.trail(name, TAIL[ring + 2, :3] - TAIL[ring, :3], 5, 0.8, limit=22)
    for side, mirror in SIDES.items():
        m.trail(f"ear.{side}", mirror * (0.1, 0.17, 0), 5.5, 0.35, limit=26)
    for index, name in enumerate(("scarf1", "scarf2")):
        m.turn(name, euler(breeze * (1 + 0.6 * m.wave(period / 2, index * period / 8))))
        m.trail(name, SCARF[3 + 3 * index, :3] - SCARF[1 + 2 * index, :3], 3.5, 0.45, limit=35)
    forward = m.world("hips")[1][..., 2]
    m.orient("lantern", euler(y=np.degrees(np.arctan2(forward[:, 0], forward[:, 2]))))
    m.trail("lantern", (0, -0.2, 0), 2.2, 0.4, limit=55)
    return m


def blinks(m: Motion, *beats: float) -> Floats:
    span = 0.25 * m.beats / m.seconds
    return floats(sum(m.pulse(beat, beat + span, 0.4 * span) for beat in beats))


def walk() -> Motion:
    """A jaunty stride on the spot, at 0.77 m/s. The left heel strikes on beat 0, the right on 1."""
    m = Motion(RIG, 1, 30, beats=2)
    stance, stride = 1.15, 0.44
    trunk(m, vectors(0.02 * m.wave(2, 0.6), -0.033 + 0.02 * m.wave(1, 0.62), 0.01),
          hips=vectors(4, -11 * m.wave(2), 5 * m.wave(2, 0.45)),
          chest=vectors(4 + 2.5 * m.wave(1, 0.3), 11 * m.wave(2, 0.08), -3.5 * m.wave(2, 0.55)),
          head=vectors(-4 + 3 * m.wave(1, 0.42), 3 * m.wave(2, 0.2), 3.5 * m.wave(2, 0.9)))
    for side, start in ("L", 0), ("R", 1):
        since = (m.beat - start) % 2
        air = np.clip((since - stance) / (2 - stance), 0, 1)
        ahead = stride * (0.42 - since / stance + 2 / stance * smoothstep(0, 1, air))
        pitch, = m.keys({0: -26, 0.24: 0, 0.68: 0, 1.15: 42, 1.35: 52, 1.7: 2}, lag=start)
        leg(m, side, LEG_X, 0.07 * np.sin(np.pi * air) ** 1.5, ahead, pitch, 8)
    arm(m, "R", 32 * m.wave(2, 0.08) - 10, 20 + 3 * m.wave(1, 0.2), 5, 42 + 24 * m.wave(2, 0.26),
        -15, 12 * m.wave(2, 0.45), 32 + 10 * m.wave(2, 0.5))
    arm(m, "L", 6 + 14 * m.wave(2, 1.1), 29, 28, 62 + 9 * m.wave(2, 1.3), -65, 5 * m.wave(1, 0.4))
    m.face = {"smile": 0.6 + 0.1 * m.wave(1, 0.7), "brows up": 0.3 + 0.2 * m.wave(1, 0.8),
              "open mouth": 0.2 + 0.08 * m.wave(1, 0.4)}
    return follow_through(m, 11, 2, breeze=16)


def idle() -> Motion:
    """Breathes, shifts weight, looks about, and taps a foot."""
    m = Motion(RIG, 5, 5 * 18, beats=5)
    breath = m.wave(2.5, 1)
    weight, = m.keys({0: 1, 1.6: 0.8, 2.5: -0.9, 4: -1})
    look = {0: (0, 0, 3), 0.6: (-1, 3, 4), 0.95: (5, 36, -7), 1.9: (8, 42, -11), 2.15: (6, 5, 0),
            2.45: (-12, -33, 5), 3.5: (-15, -38, 9), 3.95: (2, -2, 1)}
    head = m.keys(look).T
    trunk(m, vectors(0.032 * weight, -0.017 + 0.004 * breath, 0),
          vectors(0, 5 * weight, 5 * weight),
          vectors(-2 - 2 * breath, 0, -3 * weight) + 0.25 * m.keys(look, lag=0.15).T, head)
    tap = m.pulse(2.7, 4.1, 0.2) * (0.5 + 0.5 * m.wave(0.5, 0.45))
    leg(m, "L", 0.135, 0, 0.03, -20 * tap, 18)
    leg(m, "R", 0.125, 0, -0.01, 0, 14)
    arm(m, "R", -24, 47 + 1.5 * breath, -62, 96, -10, -35, 62)
    lifted = m.pulse(0.6, 2.5, 0.6)
    arm(m, "L", 4 + 36 * lifted, 27 + 2 * breath + 16 * lifted, 28, 52 + 12 * lifted, -65)
    curious = m.pulse(0.8, 2.2, 0.3)
    m.face = {"blink": blinks(m, 0.6, 2.05, 3.65), "smile": 0.5 * (1 - curious),
              "pout": 0.8 * m.pulse(2.5, 3.8, 0.25), "brows up": m.pulse(2.3, 3.9, 0.3),
              "frown": 0.6 * curious}
    return follow_through(m, 10, 2.5, breeze=4)


def wave() -> Motion:
    """Dips, rises onto one toe with a big wave, and settles."""
    m = Motion(RIG, 3, 3 * FPS, beats=6)
    up, = m.keys({0: 0, 0.45: -0.18, 1.15: 1.08, 1.6: 1, 4.3: 1, 5.3: -0.06})
    late, = m.keys({0: 0, 0.45: -0.1, 1.15: 1.05, 1.6: 1, 4.3: 1, 5.3: 0}, lag=0.16)
    waving = m.pulse(0.8, 4.8, 0.5)
    trunk(m, vectors(0.045 * up - 0.006 * waving * m.wave(1),
                     -0.02 - 0.04 * m.pulse(0, 1, 0.5) + 0.005 * waving * m.wave(1, 0.2), 0),
          vectors(0, 5 * up, 4 * up), vectors(-3 * up, 8 * up, -10 * up + 2 * waving * m.wave(1)),
          vectors(2 - 7 * late, -4 * late, -13 * late + 2.5 * waving * m.wave(1, 0.15)))
    leg(m, "L", 0.125, 0, 0.01, 0, 16)
    leg(m, "R", 0.135, 0, -0.02, 26 * np.maximum(up, 0), 16)
    arm(m, "R", 12 * up, 22 + 76 * up + 6 * waving * m.wave(1, 0.85), 10 + 72 * late,
        22 + 26 * late + 42 * (m.pulse(0.3, 1.3, 0.5) + m.pulse(4.4, 5.5, 0.55))
        + 23 * waving * m.wave(1), 0, -14 * late, 28 - 32 * late)
    m.turn("hand.R", euler(-24 * waving * m.wave(1, 0.17), 8 * late, 12 * late))
    arm(m, "L", 2, 28 + 16 * late, 28, 52 - 10 * late, -65)
    m.face = {"smile": 0.4 + 0.6 * late, "open mouth": late * (0.7 + 0.15 * m.wave(2)),
              "brows up": late, "blink": blinks(m, 0.25, 5) + m.pulse(2.6, 3.8, 0.2)}
    return follow_through(m, 15, 1.5, breeze=5)


def dance_legs(m: Motion, heading: Floats) -> None:
    stand, wide = (0.11, 0, 0, 0, 14), (0.2, 0, 0, 0, 22)  # out, lift, ahead, pitch, splay
    tucked = (0.07, 0.3, -0.06, 45, 8)
    right = m.keys({
        0: stand, 0.15: stand, 0.55: (0.11, 0.16, 0.03, 30, 22), 1: (0.27, 0.27, 0.34, -46, 36),
        1.45: (0.14, 0.13, 0.08, 18, 24), 1.85: stand, 4.5: stand, 4.75: (0.17, 0.06, 0, 15, 18),
        5: wide, 5.4: wide, 6: (0.2, 0, 0, 30, 32), 6.6: wide, 7.4: wide,
        7.7: (0.16, 0.06, 0, 15, 18), 8: stand, 8.3: stand, 8.5: (0.11, 0, 0, 38, 14),
        9.1: tucked, 9.7: (0.11, 0, 0, 30, 14), 9.9: stand})
    heel = (0.27, 0, 0.14, -36, 36)
    left = m.keys({
        0: stand, 2.15: stand, 2.55: (0.11, 0.16, 0.03, 30, 22), 3: (0.27, 0.27, 0.34, -46, 36),
        3.45: (0.18, 0.13, 0.08, 18, 26), 3.9: wide, 4.4: wide, 5: (0.2, 0, 0, 30, 32), 5.6: wide,
        6.4: wide, 7: (0.2, 0, 0, 30, 32), 7.6: wide, 8.3: wide, 8.5: (0.2, 0, 0, 38, 22),
        9.1: (0.12, 0.36, -0.14, 65, 20), 9.7: (0.15, 0, 0, 30, 18), 9.9: (0.15, 0, 0, 0, 18),
        10.1: (0.15, 0, 0, 0, 18), 10.35: (0.2, 0.07, 0.07, 0, 26), 10.6: heel, 11.3: heel,
        11.65: (0.18, 0.07, 0.06, 5, 22)})
    for side, (out, lift, ahead, pitch, splay) in ("L", left), ("R", right):
        leg(m, side, out, lift, ahead, pitch, splay, heading)


def dance_arms(m: Motion) -> None:
    arm(m, "R", *m.keys({  # swing, out, roll, bend, twist, flex, curl
        0: (10, 42, 10, 85, -20, 10, 55), 1: (-12, 84, 10, 22, -20, -35, 5),
        2: (0, 40, 0, 80, -20, 10, 65), 3: (20, 82, 70, 88, 20, 20, 80),
        3.7: (15, 55, 50, 100, 0, 0, 40), 4.4: (12, 104, 80, 42, 20, -25, 8),
        5: (12, 92, 80, 62, -150, -10, 14), 5.5: (12, 106, 80, 36, 20, -25, 5),
        6: (12, 96, 80, 54, -150, -10, 14), 6.5: (12, 106, 80, 36, 20, -25, 5),
        7: (12, 92, 80, 62, -150, -10, 14), 7.5: (14, 92, 65, 48, 10, -15, 10),
        8.15: (-35, 36, 0, 45, -20, 10, 55), 8.9: (5, 98, 40, 18, -30, -20, 0),
        9.5: (5, 92, 25, 22, -20, -10, 5), 10.05: (35, 34, -20, 100, 0, 20, 60),
        10.6: (10, 118, 80, 14, 10, -28, -6), 11.3: (10, 112, 80, 20, 10, -20, 0)}, ARM_LAG))
    arm(m, "L", *m.keys({
        0: (5, 38, 28, 62, -65), 1: (38, 58, 25, 50, -60), 2: (5, 40, 28, 58, -65),
        3: (-30, 78, 20, 26, -25), 4: (0, 44, 30, 55, -60), 5: (12, 66, 20, 36, -30),
        6: (2, 42, 35, 62, -60), 7: (12, 66, 20, 36, -30), 8.15: (-18, 42, 25, 50, -55),
        8.9: (5, 86, 15, 16, -15), 9.5: (5, 82, 15, 20, -15), 10.05: (10, 46, 25, 52, -55),
        10.6: (5, 76, 20, 22, -20), 11.3: (5, 72, 20, 26, -25)}, ARM_LAG[:5]))


def dance() -> Motion:
    """Two kicks, a sway under a twirling hand, a leap with a full turn, and a flourish."""
    m = Motion(RIG, 5.5, 132, beats=12, start=11)
    heading = 360 * smoothstep(0, 1, np.clip((m.beat - 8.4) / 1.4, 0, 1))
    shift = m.keys({
        0: (0.02, -0.1, 0), 0.5: (0.07, -0.03, 0), 1: (0.075, -0.025, -0.03),
        1.5: (0.05, -0.035, 0), 2: (-0.01, -0.11, 0), 2.5: (-0.07, -0.03, 0),
        3: (-0.075, -0.025, -0.03), 3.5: (-0.04, -0.035, 0),
        4.1: (0.07, -0.11, 0), 4.55: (0.05, -0.04, 0),
        5.05: (-0.09, -0.1, 0), 5.5: (0, -0.04, 0), 6.05: (0.09, -0.1, 0), 6.5: (0, -0.04, 0),
        7.05: (-0.09, -0.1, 0), 7.6: (0.04, -0.04, 0), 8.15: (0.02, -0.19, -0.04),
        8.5: (0, 0.01, 0), 8.8: (0, 0.17, 0), 9.1: (0, 0.22, 0), 9.4: (0, 0.17, 0), 9.7: (0, 0, 0),
        10.05: (-0.02, -0.18, -0.03), 10.6: (-0.06, -0.05, -0.01), 11: (-0.065, -0.07, -0.01),
        11.45: (-0.06, -0.04, 0)})
    hips = m.keys({0: (10, 0, 0), 1: (-10, 14, -7), 2: (10, 0, 0), 3: (-10, -14, 7), 4: (6, 8, 8),
                   5: (4, -14, -12), 6: (4, 14, 12), 7: (4, -14, -12), 8.1: (22, -14, 0),
                   8.8: (-4, 0, 0), 9.5: (0, 0, 0), 10.05: (20, 6, 0), 10.6: (0, 14, -6),
                   11.3: (0, 12, -6)})
    chest = m.keys({0: (16, 0, 0), 1: (-7, -20, 5), 2: (17, 0, 0), 3: (-7, 20, -5), 4: (8, 4, -6),
                    5: (0, 10, 7), 6: (2, -6, -12), 7: (0, 10, 7), 7.5: (-4, 0, 0),
                    8.1: (30, -32, 0), 8.8: (-10, 14, 0), 9.5: (-4, 8, 0), 10.05: (28, 6, 0),
                    10.6: (-9, 6, -11), 11.3: (-6, 4, -9)}, lag=0.08)
    head = m.keys({0: (7, 0, 0), 1: (-10, -6, -8), 2: (8, 0, 0), 3: (-10, 6, 8), 4: (3, -4, -8),
                   5: (-9, -16, 4), 6: (-3, 4, -15), 7: (-9, -16, 4), 7.5: (-6, 0, 0),
                   8.1: (12, -8, 0), 8.8: (-16, 24, 0), 9.5: (-6, 14, 0), 10.05: (14, 0, 0),
                   10.6: (-8, -6, -16), 11.3: (-6, -4, -13)}, lag=0.18)
    head[0] += 4 * m.pulse(3.6, 7.8, 0.4) * m.wave(1, 0.25)
    trunk(m, shift.T, hips.T, chest.T, head.T, heading)
    dance_legs(m, heading)
    dance_arms(m)
    whistle, crouch = m.pulse(4.2, 6, 0.3), m.pulse(7.6, 8.6, 0.3)
    mouth, = m.keys({0: 0.15, 1: 0.7, 2: 0.15, 3: 0.7, 4.3: 0, 5.8: 0, 6.5: 0.6, 7.3: 0.5, 8.1: 0,
                     9: 1, 10: 0.1, 10.7: 0.8, 11.4: 0.6})
    m.face = {"smile": 0.9 * (1 - whistle) * (1 - 0.5 * crouch), "pout": whistle,
              "open mouth": mouth, "brows up": mouth + 0.6 * whistle, "frown": 0.6 * crouch,
              "blink": blinks(m, 1.75, 9.75) + m.pulse(6.1, 7.4, 0.2),
              "wink": m.pulse(10.55, 11.6, 0.2)}
    return follow_through(m, 11, 2, breeze=14)


def clips() -> dict[str, Motion]:
    return {"dance": dance(), "walk": walk(), "idle": idle(), "wave": wave()}
