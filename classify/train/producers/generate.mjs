// Writes FOLDER/<producer>/<kind>-<n>.pdf. See generate.sh.
import { mkdirSync, writeFileSync } from "node:fs";
import { describe, describeLeaflet, kinds, leafletKinds } from "./documents.mjs";
import { describeDrawing, quickPlotters, slowPlotters } from "./drawings.mjs";
import { libraries } from "./libraries.mjs";
import { leafletPrograms, quickPrograms, run, slowPrograms } from "./programs.mjs";

const folder = process.argv[2];

function picture(size, drawing) {
  return run("gs", "-q", "-sDEVICE=jpeg", `-g${size}`, "-o", "-", "-c", `${drawing} showpage`);
}
const emblem = picture("240x120", "0 0.3 0.6 setrgbcolor 120 60 50 0 360 arc fill");
const photos = [300, 450, 600].map((side) =>
  picture(`${side}x${side}`, `9000 { 3 { rand 99 mod 99 div } repeat setrgbcolor 2 { rand ${side} mod } repeat 9 9 rectfill } repeat`),
);

async function write(producers, kindsToDraw, copies, describeOne) {
  for (const [name, draw] of Object.entries(producers)) {
    mkdirSync(`${folder}/${name}`, { recursive: true });
    for (const kind of kindsToDraw) {
      for (let n = 1; n <= copies; n++) {
        const document = describeOne(kind);
        const logo = document.photo ? photos[n % photos.length] : emblem;
        writeFileSync("logo.jpg", logo);
        writeFileSync(`${folder}/${name}/${kind}-${n}.pdf`, await draw(document, logo));
      }
    }
  }
}

const quick = { ...libraries, ...quickPrograms };
await write(quick, kinds, 10, describe);
await write(slowPrograms, kinds, 3, describe);
await write({ ...quick, ...slowPrograms, ...leafletPrograms }, leafletKinds, 3, describeLeaflet);
await write(quickPlotters, ["drawing"], 40, describeDrawing);
await write(slowPlotters, ["drawing"], 10, describeDrawing);
