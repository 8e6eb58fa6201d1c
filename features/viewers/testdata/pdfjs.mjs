// Reads a PDF in base64 from each line of standard input, and answers with a
// line of JSON that lists what pdf.js finds in it. The argument is pdf.js's folder.
import { createInterface } from "node:readline";

console.log = console.warn = () => {};
process.on("unhandledRejection", () => {});
globalThis.DOMMatrix ??= class {}; // needed to load the library, but only used to draw
const { getDocument } = await import(`${process.argv[2]}/legacy/build/pdf.mjs`);

const questions = [
  async pdf => Object.values((await pdf.getJSActions()) ?? {}).flat(),
  async pdf => Object.values((await pdf.getAttachments()) ?? {}).map(file => Buffer.from(file.content ?? []).toString("latin1")),
  async pdf => (await (await pdf.getPage(1)).getAnnotations()).flatMap(a => [a.unsafeUrl ?? "", ...Object.values(a.actions ?? {}).flat()]),
];

for await (const line of createInterface({ input: process.stdin })) {
  const task = getDocument({ data: new Uint8Array(Buffer.from(line, "base64")), verbosity: 0, isEvalSupported: false });
  const answers = await Promise.all(questions.map(ask => task.promise.then(ask).catch(() => [])));
  process.stdout.write(JSON.stringify(answers.flat().map(String)) + "\n");
  await task.destroy().catch(() => {});
}
