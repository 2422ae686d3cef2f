"""Finds chart text that is too small, is cut off, or lies over other text."""

CLASHES = """output => {
  const found = [];
  for (const stage of output.querySelectorAll(".fw-stage")) {
    const edge = stage.getBoundingClientRect();
    if (stage.scrollWidth > stage.clientWidth + 24) found.push("a lab overflows sideways");
    const inView = label => {
      const list = label.closest(".fw-rows")?.getBoundingClientRect();
      return !list || label.getBoundingClientRect().bottom <= list.bottom;
    };
    const texts = [...stage.querySelectorAll("text")]
      .filter(text => text.textContent && text.getClientRects().length);
    for (const text of texts) {
      const size = parseFloat(getComputedStyle(text).fontSize);
      if (size < 14) found.push(`${text.textContent} is small`);
    }
    const labels = texts
      .filter(label => !label.hasAttribute("transform") && inView(label))
      .map(label => [label.textContent, label.getBoundingClientRect()]);
    labels.forEach(([words, a], index) => {
      if (a.left < edge.left - 3 || a.right > edge.right + 3) found.push(`${words} is cut off`);
      for (const [other, b] of labels.slice(0, index)) {
        const wide = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const tall = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (wide > 5 && tall > 6) found.push(`${words} hits ${other}`);
      }
    });
  }
  return found;
}"""
