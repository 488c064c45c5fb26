// Runs in the task page. Times are the browser's own, so the driver's round trips are in none of them.
{
  const PATIENCE = 15000;
  const itemInView = () => {
    const statement = document.querySelector("#item [data-parts]");
    return statement?.checkVisibility() ? statement.textContent : "";
  };
  const frame = () => new Promise(requestAnimationFrame);
  // A message posted from an animation frame is delivered once the page has painted that frame.
  const painted = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      port2.postMessage(null);
    });

  async function untilNextItem(before, pressedAt) {
    do await frame();
    while ([before, ""].includes(itemInView()) && performance.now() - pressedAt < PATIENCE);
    if ([before, ""].includes(itemInView())) throw new Error("No next item came.");
    return (await painted()) - pressedAt;
  }

  // After this, `window.wait` resolves to the milliseconds from the next key to the next item.
  window.timeNextKey = () => {
    const before = itemInView();
    window.wait = new Promise((resolve) => {
      const start = (event) => resolve(untilNextItem(before, event.timeStamp));
      addEventListener("keydown", start, { capture: true, once: true });
    });
  };

  window.saveTimes = () =>
    performance
      .getEntriesByType("resource")
      .filter((request) => request.name.includes("/assignments/"))
      .map((request) => request.duration);
  performance.setResourceTimingBufferSize(100000);
}
