/** Draws a figure with Plotly, and lists the texts that are cut off, overlap, or have a curve through them. */
async (json) => {
  const root = document.body.appendChild(document.createElement("div"));
  const { data, layout } = JSON.parse(json);
  await Plotly.newPlot(root, data, layout, { staticPlot: true });
  const whole = root.querySelector("svg").getBoundingClientRect();
  const texts = [...root.querySelectorAll("text")]
    .filter((text) => text.textContent.trim() && getComputedStyle(text).display !== "none")
    .map((text) => {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      // A text's box is taller than its letters.
      const slack = 0.17 * Number.parseFloat(getComputedStyle(text).fontSize);
      const [across, down] = text.matches("[class^=y][class$=title]") ? [slack, 0] : [0, slack];
      const box = { left: left + across, right: right - across, top: top + down, bottom: bottom - down };
      return { ...box, words: text.textContent, isNote: text.matches(".annotation-text") };
    });
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const faults = [];
  texts.forEach((text, index) => {
    const { left, right, top, bottom, words } = text;
    if (left < whole.left || right > whole.right || top < whole.top || bottom > whole.bottom) faults.push(`cut off: ${words}`);
    for (const other of texts.slice(0, index)) if (meet(text, other)) faults.push(`overlap: ${words} | ${other.words}`);
  });
  for (const [name, subplot] of Object.entries(root._fullLayout._plots)) {
    const [left, top] = [whole.left + subplot.xaxis._offset, whole.top + subplot.yaxis._offset];
    const plot = { left, top, right: left + subplot.xaxis._length, bottom: top + subplot.yaxis._length };
    const curves = [...root.querySelectorAll(`.subplot.${name} .js-line`)].filter(({ style }) => style.strokeWidth !== "0px");
    for (const text of texts.filter((each) => meet(each, plot))) {
      if (!text.isNote) faults.push(`over a plot: ${text.words}`);
      const spots = [];
      for (let x = text.left; x < text.right; x++) spots.push([x, text.top], [x, text.bottom]);
      for (let y = text.top; y < text.bottom; y++) spots.push([text.left, y], [text.right, y]);
      const crosses = (curve) => {
        curve.style.strokeDasharray = "none";
        return meet(curve.getBoundingClientRect(), text) && spots.some(([x, y]) => curve.isPointInStroke({ x: x - left, y: y - top }));
      };
      if (curves.some(crosses)) faults.push(`crossed: ${text.words}`);
    }
  }
  Plotly.purge(root);
  root.remove();
  return faults;
};
