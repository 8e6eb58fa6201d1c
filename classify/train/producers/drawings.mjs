// Plans, diagrams and plots: often one long stream of strokes and no font, as
// old malware is one stream and no font. Each plotter returns the PDF's bytes.
import { readFileSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { oneOf, times, upTo } from "./documents.mjs";
import { assemble, cairo, inkscape, python, run, svg } from "./programs.mjs";

function shortStroke() {
  const start = times(2, () => upTo(58000));
  return [...start, ...start.map((x) => x + upTo(400))].map((x) => x / 100);
}

export function describeDrawing() {
  const strokes = Math.round(2 ** (2 + upTo(130) / 10));
  return {
    strokes: times(strokes, shortStroke),
    // CAD programs mostly draw their letters as strokes too.
    labels: times(oneOf([0, 0, 1 + upTo(12)]), () => `${upTo(900)} mm`),
    compress: upTo(4) > 0,
    version: 2 + upTo(6),
  };
}

// through writes a program's input, and runs the program.
const through = (file, source, ...command) => (d) => {
  writeFileSync(file, source(d));
  run(...command);
  return readFileSync("page.pdf");
};

const asSVG = (d) => svg([
  `<path stroke="black" d="${d.strokes.map(([x, y, u, v]) => `M${x} ${y}L${u} ${v}`).join("")}"/>`,
  ...d.labels.map((label, i) => `<text x="50" y="${50 + 14 * i}">${label}</text>`),
]);

const asPostScript = (d) => [
  "%!PS\n/Helvetica findfont 10 scalefont setfont",
  ...d.strokes.map(([x, y, u, v]) => `${x} ${y} moveto ${u} ${v} lineto stroke`),
  ...d.labels.map((label, i) => `50 ${50 + 14 * i} moveto (${label}) show`),
  "showpage",
].join("\n");

const asGraph = (d) => {
  const edges = d.strokes.slice(0, 5 + upTo(40)).map(([x, y]) => `${Math.floor(x / 20)} -> ${Math.floor(y / 20)}`);
  return `digraph { node [shape=${d.labels.length > 0 ? "box" : "point"}] ${edges.join("\n")} }`;
};

const asPlot = (d) => [
  'set terminal pdfcairo; set output "page.pdf"',
  d.labels.length > 0 ? `set title "${d.labels[0]}"` : "unset tics; unset key",
  'plot "-" with lines',
  ...d.strokes.map(([x, y]) => `${x} ${y}`),
  "e",
].join("\n");

// plotDriver writes a file as the built-in export of a CAD program does: a
// handful of objects, of which each such program leaves out different ones.
function plotDriver(d) {
  const objects = ["", "<< /Type /Pages /Kids [3 0 R] /Count 1 >>", ""];
  const add = (object) => `${objects.push(object)} 0 R`;
  const sometimes = (entry) => (upTo(2) === 0 ? entry() : "");
  const stream = (strokes) => {
    const text = strokes.map(([x, y, u, v]) => `${x} ${y} m ${u} ${v} l S`).join("\n");
    const data = d.compress ? deflateSync(text).toString("latin1") : text;
    const length = sometimes(() => add(data.length)) || data.length;
    return add(`<< /Length ${length}${d.compress ? " /Filter /FlateDecode" : ""} >>\nstream\n${data}\nendstream`);
  };
  const contents = sometimes(() => stream([[0, 0, 595, 0]])) + ` ${stream(d.strokes)}`;
  const procedures = sometimes(() => `/ProcSet ${sometimes(() => add("[/PDF]")) || "[/PDF]"}`);
  const fonts = sometimes(() => `/Font << /F1 ${add("<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>")} >>`);
  const resources = `<< ${procedures} ${fonts} >>`;
  const box = oneOf(["[0 0 595 842]", "[ 0 0 1190.55 841.89 ]"]);
  objects[2] = `<< /Type /Page /Parent 2 0 R /MediaBox ${box} /Contents [${contents}] /Resources ${sometimes(() => add(resources)) || resources} >>`;
  const outlines = sometimes(() => `/Outlines ${add("<< /Type /Outlines /Count 0 >>")}`);
  objects[0] = `<< /Type /Catalog /Pages 2 0 R ${outlines} ${sometimes(() => "/PageMode /UseNone")} >>`;
  return assemble(objects, d.version);
}

export const quickPlotters = {
  "plot-driver": plotDriver,
  cairo: through("page.svg", asSVG, ...cairo),
  ghostscript: through("page.ps", asPostScript, "gs", "-q", "-sDEVICE=pdfwrite", "-o", "page.pdf", "page.ps"),
};

export const slowPlotters = {
  graphviz: through("page.dot", asGraph, "dot", "-Tpdf", "-o", "page.pdf", "page.dot"),
  gnuplot: through("page.plot", asPlot, "gnuplot", "page.plot"),
  inkscape: through("page.svg", asSVG, ...inkscape),
  matplotlib: through("page.json", JSON.stringify, python, "drawing.py"),
  // Qt writes this one's files, and those of LibreCAD and QCAD.
  wkhtmltopdf: through("page.html", asSVG, "wkhtmltopdf", "--quiet", "page.html", "page.pdf"),
};
