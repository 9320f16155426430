// Runs in the workbench's page. It moves the first slider twenty times, each to a new value, and
// gives the milliseconds from each move until the new kernel, and then the new score, are painted.
(async () => {
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const settled = async () => {
    do await pause(100);
    while (document.body.ariaBusy !== "false" || !document.querySelector("#panel-score svg"));
  };
  // A task that is queued from an animation frame runs once that frame is painted.
  const painted = (panel, start) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document.querySelector(`#panel-${panel} figure:last-child .slot`), { childList: true });
  });

  await settled();
  document.getElementById("tab-controls").click();
  await settled();
  const id = document.querySelector("#controls [type=range]:not(#control-samples, #control-trials)").id;
  const first = Math.max(document.getElementById(id).valueAsNumber - 10, 0);
  const waits = { figures: [], score: [] };
  for (let move = 0; move < 20; move++) {
    const start = performance.now();
    const [figures, score] = [painted("kernel", start), painted("score", start)];
    const slider = document.getElementById(id);
    slider.valueAsNumber = first + 19 - move; // downwards, so that the first move is one too
    slider.dispatchEvent(new Event("input"));
    waits.figures.push(await figures);
    waits.score.push(await score);
    await settled();
  }
  return waits;
})();
