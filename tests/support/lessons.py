"""A lesson's page in a browser."""

import numpy as np

NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
READ_COLORS = """([cells, offset]) => {
    const {canvas} = panels[0];
    const copy = new OffscreenCanvas(canvas.width, canvas.height)
        .getContext("2d", {willReadFrequently: true});
    copy.drawImage(canvas, 0, 0);
    return cells.map(cell => {
        const point = center(cell).map((at, axis) => at + cellSize * offset[axis]);
        const [x, y] = camera.toScreen(point).map(Math.floor);
        return [...copy.getImageData(x, y, 1, 1).data].slice(0, 3);
    });
}"""


class LessonPage:
    """Playwright's page, and ways to read what is drawn once it has been."""

    def __init__(self, tab):
        self.tab = tab

    def __getattr__(self, name):
        return getattr(self.tab, name)

    def settle(self):
        self.tab.evaluate(NEXT_FRAME)

    def texts(self, selector):
        self.settle()
        return self.tab.locator(selector).all_text_contents()

    def colors(self, cells, offset):
        """In the first panel, at an offset from each cell's middle that is in shares of a cell."""
        self.settle()
        return np.array(self.tab.evaluate(READ_COLORS, [cells, offset]))
