// Reads the page's data. Packed.java writes the numbers.

const DATA = JSON.parse(document.getElementById("data").textContent);

/** Half the width of a 95% band, in standard errors. */
const BAND = 1.96;
/** The false discovery rate at which genes and links are counted. */
const CALLED = DATA.called;

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64).buffer;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

const unpackColumn = (base64) => new Float64Array(bytesOf(base64));

/** A function from a row's index to its values. */
function unpackRows({ width, lows, steps, levels }) {
  const MISSING = 0xffff;
  const [low, step] = [lows, steps].map(unpackColumn);
  const all = new Uint16Array(bytesOf(levels));
  return (row) =>
    Array.from(all.subarray(row * width, (row + 1) * width), (level) =>
      level === MISSING ? NaN : low[row] + level * step[row]);
}

/** A column of words is packed as its distinct words, and each row's place among them. */
function unpackFigure(packed) {
  return packed.words ? Array.from(unpackColumn(packed.places), (place) => packed.words[place]) : unpackColumn(packed);
}

const mapValues = (object, change) => Object.fromEntries(Object.entries(object ?? {}).map(([name, value]) => [name, change(value)]));

/** Something with figures, which are columns, and rows to draw, which become its functions. */
const unpack = (packed) => ({ ...packed, figures: mapValues(packed.figures, unpackFigure), ...mapValues(packed.rows, unpackRows) });

const SERIES = (DATA.series ?? []).map(unpack);

/** The observed cells of a row as [time, value, sample]. */
const observations = (series, values) =>
  values.map((value, sample) => [series.times[series.timeOfSample[sample]], value, sample]).filter(([, value]) => !isNaN(value));

/** The mean of a row's replicates at each time; NaN where there is none. */
function meansOverTime(series, values) {
  const byTime = d3.group(values, (_, sample) => series.timeOfSample[sample]);
  return series.times.map((_, t) => d3.mean(byTime.get(t)) ?? NaN);
}
