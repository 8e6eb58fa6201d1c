// Draws a document with each of four JavaScript libraries. Each returns the PDF's bytes.
import { buffer } from "node:stream/consumers";
import { AcroFormTextField, jsPDF } from "jspdf";
import { PDFDocument, PDFName, PDFString } from "pdf-lib";
import PDFKit from "pdfkit";
import Pdfmake from "pdfmake";
import { fieldScripts } from "./documents.mjs";

const script = (source) => ({ S: "JavaScript", JS: PDFString.of(source) });

async function withPdfLib(d, logo) {
  const pdf = await PDFDocument.create();
  for (let n = 0; n < d.pages; n++) {
    pdf.addPage().drawText([d.title, ...d.lines].join("\n"), { x: 50, y: 780, size: 10, lineHeight: 14 });
  }
  const page = pdf.getPage(0);
  if (d.logo) page.drawImage(await pdf.embedJpg(new Uint8Array(logo)), { x: 400, y: 720, width: 120, height: 60 });
  d.links.forEach((url, i) => {
    const A = { S: "URI", URI: PDFString.of(url) };
    const link = { Type: "Annot", Subtype: "Link", Rect: [50, 60 + 20 * i, 250, 75 + 20 * i], A };
    page.node.addAnnot(pdf.context.register(pdf.context.obj(link)));
  });
  d.fields.forEach((name, i) => {
    const field = pdf.getForm().createTextField(name);
    field.addToPage(page, { x: 300, y: 650 - 25 * i, height: 18 });
    const actions = { F: script(fieldScripts.format), K: script(fieldScripts.keystroke) };
    field.acroField.dict.set(PDFName.of("AA"), pdf.context.obj(actions));
  });
  if (d.onOpen) pdf.addJavaScript("print", d.onOpen);
  if (d.attachment) await pdf.attach(new TextEncoder().encode(d.attachment), "factur-x.xml", { mimeType: "text/xml" });
  return pdf.save({ useObjectStreams: d.compress });
}

function withJsPDF(d, logo) {
  const encryption = d.password === null ? undefined : { userPassword: d.password, ownerPassword: "payroll" };
  const pdf = new jsPDF({ compress: d.compress, putOnlyUsedFonts: d.lines.length % 2 === 0, encryption });
  for (let n = 0; n < d.pages; n++) {
    if (n > 0) pdf.addPage();
    pdf.setFontSize(10).text([d.title, ...d.lines], 20, 20);
  }
  if (d.logo) pdf.addImage(new Uint8Array(logo), "JPEG", 140, 10, 40, 20);
  d.links.forEach((url, i) => pdf.textWithLink(url, 20, 250 + 8 * i, { url }));
  d.fields.forEach((fieldName, i) => pdf.addField(Object.assign(new AcroFormTextField(), { fieldName, Rect: [110, 40 + 10 * i, 50, 8] })));
  if (d.onOpen) pdf.autoPrint({ variant: d.compress ? "javascript" : "non-conform" });
  return Buffer.from(pdf.output("arraybuffer"));
}

const kitOptions = (d) => ({
  compress: d.compress,
  ...(d.password === null ? {} : { userPassword: d.password, ownerPassword: "payroll" }),
});

function finishKit(pdf, d) {
  if (d.onOpen) pdf.addNamedJavaScript("print", d.onOpen);
  if (d.attachment) pdf.file(Buffer.from(d.attachment), { name: "factur-x.xml", type: "text/xml" });
  pdf.end();
  return buffer(pdf);
}

function withPDFKit(d, logo) {
  const pdf = new PDFKit(kitOptions(d));
  for (let n = 0; n < d.pages; n++) {
    if (n > 0) pdf.addPage();
    pdf.text([d.title, ...d.lines].join("\n"));
  }
  if (d.logo) pdf.image(logo, 400, 40, { width: 120 });
  d.links.forEach((link) => pdf.text(link, { link }));
  if (d.fields.length > 0) pdf.initForm();
  d.fields.forEach((name, i) => pdf.formText(name, 300, 120 + 25 * i, 150, 18, { format: { type: "number", nDec: 2 } }));
  return finishKit(pdf, d);
}

function withPdfmake(d, logo) {
  const printer = new Pdfmake({ Roboto: { normal: "Helvetica", bold: "Helvetica-Bold" } });
  const content = [{ text: d.title, bold: true }];
  if (d.lines.length > 0) content.push({ table: { body: d.lines.map((line) => [line]) } });
  if (d.logo) content.push({ image: `data:image/jpeg;base64,${logo.toString("base64")}`, width: 120 });
  content.push(...d.links.map((link) => ({ text: link, link })));
  return finishKit(printer.createPdfKitDocument({ content, ...kitOptions(d) }), d);
}

export const libraries = { "pdf-lib": withPdfLib, jspdf: withJsPDF, pdfkit: withPDFKit, pdfmake: withPdfmake };
