// Labels over the picture, clear of each other and of its edges. One that finds no room is left out.

import { childrenOf, cssColour, element, say } from "./dom.js";
import { clamp } from "./maths.js";
import { onScreen } from "./shots.js";

const MOST_IN_3D = 3;
const LETTER = [0.54, 1.54]; // of the text's size
const [LARGEST, SMALLEST, ACROSS] = [13, 10.5, 38]; // pixels; how many sizes a pane should be wide

/** @type {(one: number[], other: number[]) => boolean} */
const overlap = (one, other) => one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];

/** `taken` are left, top, right and bottom. @type {(layer: HTMLElement, scene: Scene, camera: Camera, taken: number[][]) => void} */
export function pinLabels(layer, scene, camera, taken) {
  const labels = scene.perspective ? scene.labels.toSorted((one, other) => other.look[3] - one.look[3]) : scene.labels;
  const size = clamp(camera.size[0] / ACROSS, SMALLEST, LARGEST);
  const pinned = labels.flatMap(({ text, look: [colour, sides, widest], anchor }) => {
    const spot = onScreen(camera, anchor);
    if (!spot?.every((own, axis) => own >= 0 && own <= camera.size[axis])) return [];
    const extent = [LETTER[0] * size * (Math.max(text.length, widest.length) + 1.5), LETTER[1] * size];
    for (const [across, up] of sides) {
      const [left, top] = [across, -up].map((side, axis) =>
        clamp(spot[axis] + ((side - 1) * extent[axis]) / 2 + 4 * side, 2, camera.size[axis] - extent[axis] - 2),
      );
      const box = [left, top, left + extent[0], top + extent[1]];
      if (taken.some((other) => overlap(box, other))) continue;
      taken.push(box);
      const share = (1 - across) / 2;
      return { text, colour, place: `calc(${left + share * extent[0]}px - ${100 * share}%) ${top}px` };
    }
    return [];
  });
  const count = Math.min(pinned.length, scene.perspective ? MOST_IN_3D : pinned.length);
  childrenOf(layer, count, () => element("span", { className: "tag" })).forEach((tag, at) => {
    say(tag, pinned[at].text);
    Object.assign(tag.style, {
      color: cssColour(pinned[at].colour),
      translate: pinned[at].place,
      fontSize: `${size}px`,
    });
  });
}
