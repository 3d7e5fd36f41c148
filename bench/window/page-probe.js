/* global window, document, performance, requestAnimationFrame, setTimeout, WheelEvent, PointerEvent, MouseEvent, PerformanceObserver */
// Runs inside a page, Ostium's or its peer's, and times what the user would see. All times are in milliseconds.
{
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  /** Resolves once the next frame has been drawn. */
  const painted = () => frame().then(() => new Promise((resolve) => setTimeout(resolve)));

  let [pressed, longestTask] = [undefined, 0];
  for (const type of ['pointerdown', 'keydown']) window.addEventListener(type, (event) => (pressed = event), true);
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) longestTask = Math.max(longestTask, duration);
  }).observe({ type: 'longtask' });

  /** The mean time of a frame, with new input before each. */
  async function timeFrames(count, input) {
    await painted();
    const started = performance.now();
    for (let n = 1; n <= count; n++) {
      input(n);
      await painted();
    }
    return (performance.now() - started) / count;
  }

  const send = (Kind, type, x, y, more) =>
    document
      .elementFromPoint(x, y)
      .dispatchEvent(
        new Kind(type, { bubbles: true, cancelable: true, view: window, clientX: x, clientY: y, ...more }),
      );

  /** From the next press of a button or a key to the first frame in which `isDone` holds. */
  async function until(isDone) {
    const [before, started] = [pressed, performance.now()];
    do {
      await painted();
      if (performance.now() - started > 120_000) throw new Error('The page never showed what was awaited.');
    } while (pressed === before || !isDone());
    return performance.now() - pressed.timeStamp;
  }

  /** The pixels of a canvas near the last click that have just this colour. */
  function countColor(canvas, [red, green, blue]) {
    const { left, top } = canvas.getBoundingClientRect();
    const { data } = canvas.getContext('2d').getImageData(pressed.x - left - 30, pressed.y - top - 30, 60, 60);
    let count = 0;
    for (let n = 0; n < data.length; n += 4) {
      if (Math.abs(data[n] - red) + Math.abs(data[n + 1] - green) + Math.abs(data[n + 2] - blue) < 30) count++;
    }
    return count;
  }

  /** An element's text, or a checksum of a canvas. */
  function contentOf(element) {
    if (!element.getContext) return element.textContent;
    const pixels = new Int32Array(
      element.getContext('2d').getImageData(0, 0, element.width, element.height).data.buffer,
    );
    let sum = 0;
    for (let n = 0; n < pixels.length; n++) sum = (Math.imul(sum, 31) + pixels[n]) | 0;
    return sum;
  }

  window.probe = {
    painted,
    scroll: (x, y, count) =>
      timeFrames(count, (n) => send(WheelEvent, 'wheel', x, y, { deltaY: n <= count / 2 ? 120 : -120 })),
    /** Moves on from a real press of the left button. */
    drag: (x, y, count) =>
      timeFrames(count, (n) => {
        const [toX, toY] = [x + 2 * n, y + 30 * Math.sin(n / 8)];
        send(PointerEvent, 'pointermove', toX, toY, { buttons: 1 });
        send(MouseEvent, 'mousemove', toX, toY, { buttons: 1 });
      }),
    untilShown: (selector, text = '') =>
      until(() => [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text))),
    untilColor: (selector, color) => until(() => countColor(document.querySelector(selector), color) > 5),
    untilChanged(selector) {
      const before = contentOf(document.querySelector(selector));
      return until(() => contentOf(document.querySelector(selector)) !== before);
    },
    /** The longest since it was last asked; 0 if none took 50 ms. */
    longestTask() {
      const longest = longestTask;
      longestTask = 0;
      return longest;
    },
  };
}
