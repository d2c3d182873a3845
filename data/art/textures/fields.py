"""Images of floats that wrap at their edges, and the operations that textures are built from.

Lengths are fractions of the image's side. Row 0 is the top.
"""
from typing import Any

import numpy as np
from numpy.typing import NDArray

Field = NDArray[Any]


def grid(side: int) -> tuple[Field, Field]:
    """The u and v of every texel's centre."""
    steps = (np.arange(side) + 0.5) / side
    u, v = np.meshgrid(steps, steps)
    return u, v


def ramp(field: Field, low: Field | float, high: Field | float) -> Field:
    """0 at `low` and 1 at `high`, eased between them. `low` may be the greater."""
    t: Field = np.clip((field - low) / (high - low), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def rgb(code: str) -> Field:
    return np.array(list(bytes.fromhex(code))) / 255


def mix(under: Field | str, over: Field | str, amount: Field) -> Field:
    """Paints one colour, or picture, over another."""
    a, b = (rgb(c) if isinstance(c, str) else c for c in (under, over))
    return np.asarray(a + (b - a) * np.clip(amount, 0, 1)[..., None])


def shade(color: Field, gain: Field) -> Field:
    return np.asarray(color * gain[..., None])


def palette(field: Field, codes: str) -> Field:
    """Maps 0 to 1 through a list of colours."""
    colors = np.array([rgb(code) for code in codes.split()])
    stops = np.linspace(0, 1, len(colors))
    return np.stack([np.interp(field, stops, channel) for channel in colors.T], axis=-1)


def blur(field: Field, radius: float, radius_down: float | None = None) -> Field:
    height, width = field.shape
    across = np.fft.rfftfreq(width, 1 / width)[None, :] * radius
    down = np.fft.fftfreq(height, 1 / height)[:, None] * (radius_down or radius)
    gaussian = np.exp(-2 * np.pi**2 * (across**2 + down**2))
    return np.asarray(np.fft.irfft2(np.fft.rfft2(field) * gaussian, field.shape))


def sample(field: Field, u: Field, v: Field) -> Field:
    """Bilinear look-up."""
    height, width = field.shape
    x, y = u * width - 0.5, v * height - 0.5
    column, row = np.floor(x).astype(int), np.floor(y).astype(int)
    x, y = x - column, y - row

    def along(r: Field) -> Field:
        left, right = field[r % height, column % width], field[r % height, (column + 1) % width]
        return np.asarray(left + (right - left) * x)

    return np.asarray(along(row) * (1 - y) + along(row + 1) * y)


def repeat(coordinate: Field, count: int) -> Field:
    """The position within each of `count` repeats, from -0.5 to 0.5."""
    return np.asarray(coordinate * count % 1 - 0.5)


def bead(distance: Field, radius: float) -> Field:
    """The height, up to 1, of a half-round moulding that follows distance 0."""
    return np.asarray(np.sqrt(np.clip(1 - (distance / radius) ** 2, 0, 1)))


class Canvas:
    """A square of texels with its own stream of random numbers."""

    def __init__(self, side: int, seed: int) -> None:
        self.side = side
        self.random = np.random.RandomState(seed)
        self.u, self.v = grid(side)

    def noise(self, lowest: float, highest: float = 0, stretch: float = 1) -> Field:
        """Fractal noise of deviation 1 between two frequencies; `stretch` draws it out downward."""
        across = np.fft.rfftfreq(self.side, 1 / self.side)[None, :]
        down = np.fft.fftfreq(self.side, 1 / self.side)[:, None] * stretch
        frequency = np.maximum(np.hypot(across, down), 1e-6)
        weight = (1 - np.exp(-((frequency / lowest) ** 4))) / frequency**1.35
        weight *= np.exp(-((frequency / (highest or self.side)) ** 2))
        white = np.fft.rfft2(self.random.standard_normal(self.u.shape))
        field = np.fft.irfft2(white * weight, self.u.shape)
        return np.asarray(field / field.std())

    def warped(self, amount: float, lowest: float, highest: float = 0) -> tuple[Field, Field]:
        return (self.u + amount * self.noise(lowest, highest),
                self.v + amount * self.noise(lowest, highest))

    def each(self, ids: Field) -> Field:
        """A random number from 0 to 1 for each id."""
        return np.asarray(self.random.random_sample(int(ids.max()) + 1)[ids])

    def broken(self, field: Field, ids: Field) -> Field:
        """Shows a different part of `field` in each piece, so that no grain crosses a joint."""
        return sample(field, self.u + self.each(ids), self.v + self.each(ids))

    def cracks(self, count: int, width: float) -> Field:
        """1 along a few jagged lines."""
        cells = Cells(self, (count, count), 1, self.warped(0.007, 8))
        return ramp(cells.edge, width, 0) * ramp(self.noise(3, 8), 0.3, 1.1)


class Pieces:
    """A division into stones: each texel's stone, and its place within it."""

    ids: Field
    edge: Field  # distance to the nearest joint
    x: Field  # offset from the stone's middle
    y: Field


class Cells(Pieces):
    """Voronoi cells round a jittered, staggered lattice, with corners rounded by `soft`."""

    def __init__(self, canvas: Canvas, counts: tuple[int, int], jitter: float,
                 at: tuple[Field, Field], soft: float = 1e-4) -> None:
        columns, rows = counts
        sites = (canvas.random.random_sample((2, rows, columns)) - 0.5) * jitter + 0.5
        sites[0, 1::2] += 0.5 * (rows % 2 == 0)
        u, v = at[0] * columns, at[1] * rows
        near = [(np.floor(u).astype(int) + i, np.floor(v).astype(int) + j)
                for i in (-2, -1, 0, 1) for j in (-1, 0, 1)]
        x = np.array([u - i - sites[0, j % rows, i % columns] for i, j in near], np.float32)
        y = np.array([v - j - sites[1, j % rows, i % columns] for i, j in near], np.float32)
        ids = np.array([j % rows * columns + i % columns for i, j in near])
        squared = x * x + y * y
        own = squared.argmin(axis=0)[None]
        own_x, own_y, own_squared = (np.take_along_axis(a, own, 0) for a in (x, y, squared))
        apart = np.hypot((x - own_x) * columns, (y - own_y) * rows)
        walls = np.where(apart > 0, (squared - own_squared) / np.maximum(2 * apart, 1e-9), 1)
        least = walls.min(axis=0)
        self.edge = least - soft * np.log(np.exp((least - walls) / soft).sum(axis=0))
        self.ids = np.take_along_axis(ids, own, 0)[0]
        self.x, self.y = own_x[0] / columns, own_y[0] / rows


class Courses(Pieces):
    """Level rows of blocks, whose heights and lengths vary by up to `uneven`."""

    def __init__(self, canvas: Canvas, counts: tuple[int, int], uneven: float,
                 at: tuple[Field, Field], soft: float = 0.003) -> None:
        def divide(count: int, place: Field) -> tuple[Field, Field, Field]:
            sizes = 1 + uneven * canvas.random.uniform(-1, 1, count)
            sizes /= sizes.sum()
            ends = np.cumsum(sizes)
            index = np.minimum(np.searchsorted(ends, place % 1), count - 1)
            return index, place % 1 - (ends - sizes / 2)[index], sizes[index] / 2

        columns, rows = counts
        row, self.y, half_height = divide(rows, at[1])
        self.ids, self.x, half_width = row * columns, self.y * 0, self.y * 0
        for r in range(rows):
            here = row == r
            shift = (r / 2 + uneven * canvas.random.uniform(-0.4, 0.4)) / columns
            column, self.x[here], half_width[here] = divide(columns, at[0][here] + shift)
            self.ids[here] += column
        inside = np.array([half_width - abs(self.x), half_height - abs(self.y)])
        self.edge = -soft * np.logaddexp(-inside[0] / soft, -inside[1] / soft)
