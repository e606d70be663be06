// Saves a plot or a list as a file. Plots carry their style in attributes, so they look the same outside the page.

const MARGIN = 8;
const PNG_SCALE = 3;

/** A plot between its name and its caption. */
function standalone(plotted, name, caption) {
  const { width, height } = plotted.viewBox.baseVal;
  const svg = d3.select(plotted.cloneNode(false)).attr("style", null);
  const paper = svg.append("rect").attr("x", -MARGIN).attr("y", -MARGIN).attr("fill", "white");
  const top = paragraph(svg, name, { top: 0, width, size: 14, weight: "bold", colour: INK }) + 6;
  svg.append("g").attr("transform", `translate(0,${top})`).node().append(...plotted.cloneNode(true).children);
  const bottom = caption ? paragraph(svg, caption, { top: top + height + 2, width, size: 11 }) : top + height;
  const size = { width: width + 2 * MARGIN, height: Math.ceil(bottom) + 2 * MARGIN };
  [svg, paper].forEach((node) => node.attr("width", size.width).attr("height", size.height));
  svg.attr("viewBox", [-MARGIN, -MARGIN, size.width, size.height]);
  return { ...size, name, text: new XMLSerializer().serializeToString(svg.node()) };
}

/** The name ends in a checksum of the content, so that no two views share one. */
function download(blob, { name, text }, extension) {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) >>> 0;
  const words = [...name.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 70).join("").replace(/^-|-$/g, "");
  const href = URL.createObjectURL(blob);
  element("a", { href, download: `${words}-${sum.toString(36)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveSvg(drawing) {
  download(new Blob([drawing.text], { type: "image/svg+xml" }), drawing, "svg");
}

async function savePng(drawing) {
  const image = element("img", { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(drawing.text)}` });
  await image.decode();
  const canvas = element("canvas", { width: PNG_SCALE * drawing.width, height: PNG_SCALE * drawing.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, drawing, "png"));
}

/** Text is kept on its line, and from being run as a formula by a spreadsheet. */
const cellText = (value) => (typeof value === "string"
  ? value.replace(/[\t\r\n]/g, " ").replace(/^(?=[\s"]*[=+\-@])/, "'").replace(/^.*".*$/, (text) => `"${text.replaceAll('"', '""')}"`)
  : isNaN(value) ? "NA" : value);

const tabulated = (rows) => rows.map((cells) => `${cells.map(cellText).join("\t")}\n`).join("");

function saveTable(name, rows) {
  const text = tabulated(rows);
  download(new Blob([text], { type: "text/tab-separated-values" }), { name, text }, "tsv");
}

/** Unlike the Clipboard API, this needs no permission and no secure address. */
function copyButton(title, makeText) {
  const button = element("button", { "aria-live": "polite", onblur: () => (button.textContent = title), onclick() {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", makeText());
      event.preventDefault();
    };
    addEventListener("copy", fill);
    button.textContent = document.execCommand("copy") ? "Copied" : "The browser refused";
    removeEventListener("copy", fill);
  } }, title);
  return button;
}
