// Draws a document with each of several programs. Each works in the current
// folder, where logo.jpg is, and returns the PDF's bytes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fieldScripts } from "./documents.mjs";

export const run = (program, ...args) => execFileSync(program, args, { stdio: "pipe", timeout: 120000 });
const eachPage = (d, page) => Array.from({ length: d.pages }, () => page);

// These programs cannot attach or encrypt, so their users pass the file through qpdf.
function finish(d) {
  const options = [];
  if (d.attachment) {
    writeFileSync("factur-x.xml", d.attachment);
    options.push("--add-attachment", "factur-x.xml", "--mimetype=text/xml", "--");
  }
  if (d.password !== null) options.push("--encrypt", d.password, "payroll", "256", "--");
  if (d.packed) options.push("--object-streams=generate", ...(d.compress ? [] : ["--linearize"]));
  if (options.length > 0) run("qpdf", "--warning-exit-0", ...options, "--replace-input", "page.pdf");
  return readFileSync("page.pdf");
}

const fromHTML = (...command) => (d) => {
  const body = [
    d.logo ? '<img src="logo.jpg" width="160">' : "",
    ...eachPage(d, `<h1>${d.title}</h1><p>${d.lines.join("<br>")}</p>`),
    ...d.links.map((url) => `<p><a href="${url}">${url}</a></p>`),
    `<form>${d.fields.map((name) => `<p>${name} <input name="${name}"></p>`).join("")}</form>`,
  ];
  writeFileSync("page.html", `<!doctype html><title>${d.title}</title>${body.join("\n")}`);
  run(...command);
  return finish(d);
};

function withTeX(d) {
  const { format, keystroke } = fieldScripts;
  const source = [
    d.compress ? "" : "\\pdfobjcompresslevel=0",
    "\\documentclass{article}\\usepackage{graphicx,hyperref}\\begin{document}",
    d.onOpen ? `\\pdfcatalog{/AA << /WP << /S /JavaScript /JS (${d.onOpen}) >> >>}` : "",
    d.logo ? "\\includegraphics[width=4cm]{logo.jpg}" : "",
    eachPage(d, `\\section*{${d.title}} ${d.lines.join("\\par ")}`).join("\\newpage"),
    ...d.links.map((url) => `\\par\\url{${url}}`),
    d.fields.length > 0 ? "\\begin{Form}" : "",
    ...d.fields.map((name) => `\\par\\TextField[name=${name},format={${format}},keystroke={${keystroke}}]{${name}}`),
    d.fields.length > 0 ? "\\end{Form}" : "",
    "\\end{document}",
  ];
  writeFileSync("page.tex", source.join("\n"));
  run("pdflatex", "-interaction=batchmode", "page.tex");
  return finish(d);
}

function withGhostscript(d) {
  const text = [d.title, ...d.lines].map((line, i) => `50 ${780 - 14 * i} moveto (${line}) show`).join("\n");
  const source = [
    "%!PS\n/Helvetica findfont 10 scalefont setfont",
    d.onOpen ? `[ {Catalog} << /OpenAction << /S /JavaScript /JS (${d.onOpen}) >> >> /PUT pdfmark` : "",
    ...d.links.map((url, i) => `[ /Rect [50 ${60 + 20 * i} 250 ${75 + 20 * i}] /Subtype /Link /Action << /Subtype /URI /URI (${url}) >> /ANN pdfmark`),
    ...eachPage(d, `${text}\nshowpage`),
  ];
  writeFileSync("page.ps", source.join("\n"));
  run("gs", "-q", "-sDEVICE=pdfwrite", `-dCompatibilityLevel=${d.compress ? 1.7 : 1.4}`, "-o", "page.pdf", "page.ps");
  return finish(d);
}

// byHand writes the least that a viewer accepts, as a few lines in a billing script would.
function byHand(d) {
  const text = `BT /F1 10 Tf 14 TL 50 780 Td ${[d.title, ...d.lines].map((line) => `(${line}) '`).join(" ")} ET`;
  const font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
  const links = d.links.map((url, i) => `<< /Type /Annot /Subtype /Link /Rect [50 ${60 + 20 * i} 250 ${75 + 20 * i}] /A << /S /URI /URI (${url}) >> >>`);
  const annotations = links.length > 0 ? `/Annots [${links.map((_, i) => `${i + 5} 0 R`).join(" ")}] ` : "";
  const resources = `/Resources << /Font << /F1 ${d.logo ? font : `${links.length + 5} 0 R`} >> >>`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R ${annotations}${resources} >>`,
    `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
    ...links,
    ...(d.logo ? [] : [font]),
  ];
  writeFileSync("page.pdf", assemble(objects, [3, 4, 4, 7][d.lines.length % 4]));
  return finish(d);
}

// assemble numbers the objects, of which the first is the catalogue, and makes a file of them.
export function assemble(objects, version) {
  let file = `%PDF-1.${version}\n`;
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, i) => {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  });
  return Buffer.from(`${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}

function withReportLab(d) {
  writeFileSync("page.json", JSON.stringify(d));
  run(python, "leaflet.py");
  return finish(d);
}

const fromSVG = (...command) => (d) => {
  const body = [
    d.logo ? '<image x="50" y="20" width="300" height="300" xlink:href="logo.jpg"/>' : "",
    ...[d.title, ...d.lines].map((line, i) => `<text x="50" y="${340 + 14 * i}">${line}</text>`),
    ...d.links.map((url, i) => `<a xlink:href="${url}"><text x="300" y="${340 + 14 * i}">${url}</text></a>`),
  ];
  writeFileSync("page.svg", svg(body));
  run(...command);
  return finish(d);
};

export const svg = (body) =>
  `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="595" height="842">${body.join("\n")}</svg>`;

// Debian's Python is the one that has Debian's libraries.
export const python = "/usr/bin/python3";
export const cairo = ["rsvg-convert", "--format=pdf", "--output=page.pdf", "page.svg"];
export const inkscape = ["inkscape", "--export-filename=page.pdf", "page.svg"];

export const quickPrograms = { ghostscript: withGhostscript, minimal: byHand };

export const slowPrograms = {
  tex: withTeX,
  wkhtmltopdf: fromHTML("wkhtmltopdf", "--quiet", "--enable-local-file-access", "page.html", "page.pdf"),
  chromium: fromHTML("chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run", "--user-data-dir=profile", "--no-pdf-header-footer", "--print-to-pdf=page.pdf", "page.html"),
  libreoffice: fromHTML("soffice", "--headless", "--convert-to", "pdf:writer_web_pdf_Export", "page.html"),
};

// These draw no forms or scripts here, so they make only the leaflets.
export const leafletPrograms = {
  reportlab: withReportLab,
  weasyprint: fromHTML("weasyprint", "page.html", "page.pdf"),
  cairo: fromSVG(...cairo),
  inkscape: fromSVG(...inkscape),
};
