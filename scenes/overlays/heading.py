"""The line above a film's scene: the title, the robot's status and the clock."""

from collections.abc import Collection

from PIL import Image

from physics.run.trajectory import Trajectory
from scenes.subjects.status import Status, status_of
from scenes.subjects.table import subject_of
from scenes.text import words
from scenes.text.lettering import line_height, rounded, shortened, width_of, write
from scenes.theme import Theme


class Heading:
    """Each entry keeps room for its widest text, so that nothing shifts as the film plays."""

    def __init__(
        self, run: Trajectory, theme: Theme, size: tuple[int, int], em: int, parts: Collection[str], speed: float
    ) -> None:
        self._run, self._theme, self._size, self._em, self._parts = run, theme, size, em, parts
        self._pace = "" if speed == 1 else f" at {speed:g}×"
        self._decimals = 1 if speed >= 0.5 else 2 if speed >= 0.1 else 3
        self.title_colour = theme.ink
        self._without_clock: dict[tuple[float, str, Status], Image.Image] = {}

    def image(self, time: float, last_time: float, backdrop: str) -> Image.Image:
        em, theme = self._em, self._theme
        key = (last_time, backdrop, status_of(self._run, time, theme))
        if key not in self._without_clock:
            self._without_clock[key] = self._still_part(*key)
        image = self._without_clock[key].copy()
        if "clock" in self._parts:
            text, top = self._clock(time), (self._size[1] - line_height(em)) // 2
            write(image, self._size[0] - 0.8 * em - width_of(text, em), top, text, em, theme.ink)
        return image

    def _still_part(self, last_time: float, backdrop: str, status: Status) -> Image.Image:
        em, theme, (who, word, colour) = self._em, self._theme, status
        image = Image.new("RGB", self._size, backdrop)
        right, top = self._size[0] - 0.8 * em, (self._size[1] - line_height(em)) // 2
        if "clock" in self._parts:
            right -= width_of(self._clock(last_time), em) + em
        if "status" in self._parts and subject_of(self._run.scenario).has_status and right > 16 * em:
            small = round(0.9 * em)
            width = width_of("SLIDE-ROCK", small, bold=True) + em
            pill = rounded(width, line_height(small), round(0.35 * em), colour).copy()
            write(pill, (width - width_of(word, small, bold=True)) / 2, 0, word, small, theme.paper, bold=True)
            image.paste(pill, (round(right - width), (self._size[1] - pill.height) // 2), pill)
            right -= width + 0.5 * em
            if right > 30 * em:
                right -= width_of(who, em)
                write(image, right, top, who, em, theme.muted)
        if "title" in self._parts:
            self._write_title(image, round(right - 1.6 * em))
        return image

    def _clock(self, time: float) -> str:
        return f"{time:.{self._decimals}f} s{self._pace}"

    def _write_title(self, image: Image.Image, room: int) -> None:
        """A long title shrinks before it is cut, and a short one leaves room for the disclaimer."""
        em, height = self._em, self._size[1]
        large, small = round(1.35 * em), round(0.85 * em)
        size = large if width_of(self._run.title[:400], large, bold=True) <= room else em
        title = shortened(self._run.title, room, size, bold=True)
        write(image, 0.8 * em, (height - line_height(size)) // 2, title, size, self.title_colour, bold=True)
        end = width_of(title, size, bold=True) + 1.5 * em
        if end + width_of(words.DISCLAIMER, small) < room - 2 * em:
            baseline = (height - line_height(size)) // 2 + round(1.12 * size)
            write(image, 0.8 * em + end, baseline - round(1.12 * small), words.DISCLAIMER, small, self._theme.muted)
