// The mouse, the wheel and fingers on the map: pointing, clicking, dragging, panning and zooming.

const SLIP = 5;

/**
 * @param {import("./camera.js").Camera} camera
 * @param {{
 *   point: (where: Point | null, clicked: boolean) => void,
 *   grab: (where: Point, target: Element) => Drag | undefined,
 * }} stage `grab` says whether a drag takes hold of a counter. Otherwise it pans.
 */
export function listenToPointers(camera, stage) {
  const { frame } = camera;
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  const onMap = (event) => !event.target.closest("button, input, #stack, #result");
  let [travelled, first, drag] = [0, null, null];

  frame.addEventListener("pointerdown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.button || !(onMap(event) || target.closest("#stack .chip"))) return;
    frame.setPointerCapture(event.pointerId);
    travelled = pointers.size ? SLIP : 0;
    first = { where: camera.toMap(event), target };
    pointers.set(event.pointerId, event);
  });
  frame.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return onMap(event) && stage.point(camera.toMap(event), false);
    const [right, down] = [last.clientX - event.clientX, last.clientY - event.clientY];
    const other = [...pointers.values()].find((each) => each !== last);
    const wasStill = travelled < SLIP;
    pointers.set(event.pointerId, event);
    travelled += Math.hypot(right, down);
    if (wasStill && travelled >= SLIP) drag = stage.grab(first.where, first.target);
    if (drag) drag.move(camera.toMap(event));
    else if (other) {
      const gap = (from) => Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY);
      camera.zoom(gap(event) / (gap(last) || 1), camera.toMap(other));
    } else if (travelled >= SLIP) camera.pan(right, down);
  });
  const release = (event) => {
    pointers.delete(event.pointerId);
    drag?.drop(event.type === "pointerup" ? camera.toMap(event) : null);
    drag = null;
  };
  frame.addEventListener("pointerup", release);
  frame.addEventListener("pointercancel", release);
  frame.addEventListener("pointerleave", () => stage.point(null, false));
  // The second half of a double click is no new order.
  frame.addEventListener("click", (event) => {
    const isClick = onMap(event) && first && onMap(first) && travelled < SLIP && event.detail < 2;
    if (isClick) stage.point(camera.toMap(event), true);
  });
  // Only the Tab key gives the map the focus, and with it the arrow keys.
  frame.addEventListener("mousedown", (event) => {
    if (!onMap(event)) return;
    event.preventDefault();
    /** @type {HTMLElement} */ (document.activeElement).blur();
  });
  const wheel = (event) => {
    if (!onMap(event)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), camera.toMap(event));
  };
  frame.addEventListener("wheel", wheel, { passive: false });
}
