// What the ordinary documents say and do. Every producer draws the same kinds.

export const kinds = ["receipt", "ticket", "form", "longform", "einvoice", "letter", "payslip", "cv", "statement"];
// Short documents with ordinary links, which a lure resembles most.
export const leafletKinds = ["note", "invitation", "flyer", "datasheet", "resume"];

let state = 1;
// A fixed sequence, so that each run gives the same documents.
export function upTo(n) {
  state = (state * 48271) % 2147483647;
  return state % n;
}
export const oneOf = (list) => list[upTo(list.length)];
export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));

const goods = ["Coffee", "Paper", "Hosting", "Repair", "Licence", "Postage", "Consulting", "Seat 14C"];
const paths = ["", "pay/2291", "account", "terms", "help/contact", "orders/77120?lang=en"];
const address = () => `https://${oneOf(["www.", "shop.", ""])}example.com/${oneOf(paths)}`;
const printing = ["this.print();", "print(true);", "this.print({bUI: true, bSilent: false, bShrinkToFit: true});"];

export const fieldScripts = {
  format: 'AFNumber_Format(2, 0, 0, 0, "", true);',
  keystroke: 'AFNumber_Keystroke(2, 0, 0, 0, "", true);',
};

export function describe(kind) {
  const short = kind === "receipt" || kind === "ticket";
  const links = { letter: 1 + upTo(4), cv: 2 + upTo(8), einvoice: upTo(2), receipt: upTo(3) === 0 ? 1 : 0 }[kind] ?? 0;
  const fields = { form: 2 + upTo(12), longform: 15 + upTo(120) }[kind] ?? 0;
  return {
    kind,
    title: `${kind} ${1000 + upTo(9000)}`,
    pages: short ? 1 : oneOf([1, 1, 1, 2, 3]),
    lines: times(1 + upTo(short ? 6 : 24), () => `${oneOf(goods)} ${1 + upTo(400)}.${10 + upTo(90)} EUR`),
    links: times(links, address),
    logo: kind === "cv" || upTo(3) === 0,
    photo: kind === "cv",
    compress: upTo(3) > 0,
    onOpen: kind === "ticket" ? oneOf(printing) : "",
    fields: times(fields, (i) => `amount${i}`),
    attachment: kind === "einvoice" ? invoiceXML() : "",
    // Half of the payslips only restrict editing, and open without a password.
    password: { payslip: oneOf(["", "19840312"]), statement: "19840312" }[kind] ?? null,
    // Locked object streams hide even the pages and fonts.
    packed: kind === "statement",
  };
}

export function describeLeaflet(kind) {
  const document = describe(kind);
  const links = { datasheet: upTo(12), resume: 2 + upTo(8) }[kind] ?? 1 + upTo(2);
  return {
    ...document,
    // A flyer is one picture and its links.
    ...(kind === "flyer" ? { title: "", lines: [] } : {}),
    pages: kind === "datasheet" ? document.pages : 1,
    links: times(links, address),
    logo: kind === "note" ? upTo(2) === 0 : kind !== "resume" || document.logo,
    photo: kind !== "note",
  };
}

function invoiceXML() {
  const items = times(1 + upTo(30), (i) => `<Line id="${i}"><Name>${oneOf(goods)}</Name></Line>`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<CrossIndustryInvoice>${items.join("\n")}</CrossIndustryInvoice>\n`;
}
