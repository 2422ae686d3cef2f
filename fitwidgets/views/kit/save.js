// Saves a chart as it looks now, as a file that needs no style sheet.

import { h } from "./dom.js";

const PAINT = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"],
  ...["stroke-linecap", "stroke-linejoin", "opacity", "display", "visibility", "paint-order"],
  ...["font-family", "font-size", "font-weight", "text-anchor", "text-decoration"],
];
const PNG_SCALE = 3;

/**
 * @param {string} filename
 * @param {Blob} content
 */
export function download(filename, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * All the SVG layers of a chart as one picture.
 * @param {HTMLElement} root
 */
function flatten(root) {
  const frame = /** @type {Element} */ (root.querySelector(".fw-chart")).getBoundingClientRect();
  const { width, height } = frame;
  const scope = root.closest(".fw-layered") ?? root;
  const layers = [".fw-chart > svg:not(.fw-top)", ".bqplot > svg.svg-figure", "svg.fw-top"];
  const picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const place = (/** @type {Element} */ element, /** @type {object} */ attributes) => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  place(picture, { width, height, viewBox: `0 0 ${width} ${height}` });
  const paper = document.createElementNS(picture.namespaceURI, "rect");
  picture.append(place(paper, { width, height, fill: getComputedStyle(root).backgroundColor }));
  for (const layer of layers.flatMap((selector) => [...scope.querySelectorAll(selector)])) {
    const copy = /** @type {Element} */ (layer.cloneNode(true));
    const copies = [copy, ...copy.querySelectorAll("*")];
    [layer, ...layer.querySelectorAll("*")].forEach((original, index) => {
      const style = getComputedStyle(original);
      for (const name of ["style", "class"]) copies[index].removeAttribute(name);
      for (const name of PAINT) copies[index].setAttribute(name, style.getPropertyValue(name));
    });
    const box = layer.getBoundingClientRect();
    const [x, y] = [box.left - frame.left, box.top - frame.top];
    picture.append(place(copy, { x, y, width: box.width, height: box.height }));
  }
  return { width, height, markup: new XMLSerializer().serializeToString(picture) };
}

/**
 * @param {HTMLElement} root
 * @param {string} name
 * @param {string} format
 */
async function savePicture(root, name, format) {
  const { width, height, markup } = flatten(root);
  if (format === "SVG") {
    download(`${name}.svg`, new Blob([markup], { type: "image/svg+xml" }));
    return;
  }
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: width * PNG_SCALE, height: height * PNG_SCALE });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((png) => png && download(`${name}.png`, png));
}

/**
 * @param {import("./view.js").View} view
 * @param {string} name What the chart is called, and so the file.
 */
export function saveButtons(view, name) {
  const button = (
    /** @type {string} */ label,
    /** @type {string} */ what,
    /** @type {any} */ onclick,
  ) => h("button", { type: "button", "aria-label": `Save ${what} as ${label}`, onclick }, label);
  return h(
    "span",
    { class: "fw-save" },
    "Save",
    ["SVG", "PNG"].map((format) =>
      button(format, `the ${name}`, () =>
        savePicture(view.root, name.replaceAll(" ", "-"), format),
      ),
    ),
    view.scene.csv && button("CSV", "the data", () => view.act({ do: "save_csv" })),
  );
}
