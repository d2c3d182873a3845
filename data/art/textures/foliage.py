"""An atlas of plants. Top: a leafy spray, and hanging ivy. Bottom: grass, flowers and a frond."""
import numpy as np

from .fields import Canvas, Field, mix, palette, ramp, shade
from .sketch import Sketch
from .surface import Surface

GREENS = "24401c 3c6226 5c8532 8aa648"


class Garden:
    def __init__(self) -> None:
        self.c = Canvas(512, 30)
        self.color = np.zeros((512, 512, 3))
        self.alpha = np.zeros((512, 512))

    def stem(self, points: Field, width: float, color: str) -> None:
        cover = Sketch(512).line([(x, y) for x, y in points], width).field()
        self.color, self.alpha = mix(self.color, color, cover), np.maximum(self.alpha, cover)

    def leaf(self, root: Field, angle: float, length: float, width: float,
             colors: str = GREENS, lobes: float = 0) -> None:
        """Paints a leaf that points `angle` clockwise from up, and its shadow on those below."""
        near = tuple(slice(max(0, int((p - length * 1.3) * 512)), int((p + length * 1.3) * 512))
                     for p in root[::-1])
        dx, dy = (self.c.u[near] - root[0]) / length, (self.c.v[near] - root[1]) / length
        along = dx * np.sin(angle) - dy * np.cos(angle)
        across = dx * np.cos(angle) + dy * np.sin(angle) - self.c.random.normal(0, 0.1) * along**2
        outline = np.sin(np.pi * np.clip(along, 0, 1) ** 0.7) * (1 + lobes * np.cos(along * 15 - 2))
        inset = np.minimum(width * outline - abs(across), np.minimum(along, 1 - along))
        veins = np.maximum(ramp(abs(across), 0.04, 0), 0.5 * np.cos((along - abs(across)) * 14)**8)
        tone = self.c.random.uniform(0.2, 0.75) + 0.09 * np.sign(across) + 0.2 * veins
        under = shade(self.color[near], 1 - 0.45 * ramp(inset, -0.6 * width, 0))
        self.color[near] = mix(under, palette(tone + 0.25 * (along - 0.5), colors), inset > 0)
        self.alpha[near] = np.maximum(self.alpha[near], inset > 0)

    def spray(self) -> None:
        random, t = self.c.random, np.linspace(0, 1, 9)[:, None]
        for lean in (-0.8, 0.8, -0.45, 0.45, -0.15, 0.15):
            tip = np.array([np.sin(lean) * 0.235, -np.cos(lean) * 0.4 + 0.05 * abs(lean)])
            twig = (0.25, 0.48) + t * tip * (0, 1) + t**1.4 * tip * (1, 0)
            self.stem(twig, 0.004, "43341f")
            for root in twig[2:]:
                for side in (-1, 1):
                    self.leaf(root, lean + side * random.uniform(0.3, 1.2),
                              random.uniform(0.045, 0.07), 0.27)

    def ivy(self) -> None:
        random = self.c.random
        for x, drop in zip(np.linspace(0.57, 0.93, 7), (0.2, 0.36, 0.28, 0.41, 0.3, 0.37, 0.17)):
            y = np.arange(0.02 + random.uniform(0, 0.04), drop + 0.03, 0.022)
            vine = np.stack([x + 0.012 * np.sin(y * 30 + x * 90), y], axis=1)
            self.stem(vine, 0.003, "3a301c")
            for i, root in enumerate(vine[::-1]):
                self.leaf(root, np.pi + (-1) ** i * random.uniform(0.3, 1.2),
                          min(0.035 + 0.003 * i, 0.058), 0.42, lobes=0.22)

    def grass(self) -> None:
        for lean in self.c.random.uniform(-1, 1, 46):
            self.leaf(np.array([0.25 + 0.15 * lean,
                                0.755]), lean * 0.5 + self.c.random.normal(0, .1),
                      self.c.random.uniform(0.1, 0.23), 0.03, "30481e 587230 8f9c4c")

    def flowers(self) -> None:
        random = self.c.random
        for x, y in random.uniform(-1, 1, (90, 2)):
            self.leaf(np.array([0.25 + 0.18 * x, 0.92 + 0.055 * y + 0.02 * x * x]),
                      x + random.normal(0, 0.7), 0.05, 0.36)
        for x, y in random.uniform(-1, 1, (26, 2)):
            for petal in range(5):
                self.leaf(np.array([0.25 + 0.18 * x, 0.86 + 0.06 * y + 0.04 * x * x]),
                          petal * 1.257 + x * 9, 0.018, 0.5, "a01c30 e0405a ff9a9a")

    def frond(self) -> None:
        for t in np.linspace(0, 1, 22):
            for side in (-1, 1):
                self.leaf(np.array([0.75, 0.98 - 0.38 * t]), side * (1.15 - t**2),
                          0.085 + 0.15 * np.sin(np.pi * t**0.7), 0.055)
        self.stem(np.array([(0.75, 1), (0.75, 0.6)]), 0.007, "7c8a3c")


def foliage() -> Surface:
    garden = Garden()
    for plant in (garden.spray, garden.ivy, garden.grass, garden.flowers, garden.frond):
        plant()
    return Surface(garden.color, alpha=garden.alpha)
