// Writes FOLDER/<producer>/<kind>-<n>.pdf. See generate.sh.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, kinds } from "./documents.mjs";
import { libraries } from "./libraries.mjs";
import { quickPrograms, run, slowPrograms } from "./programs.mjs";

const folder = process.argv[2];
run("gs", "-q", "-sDEVICE=jpeg", "-g240x120", "-o", "logo.jpg", "-c", "0 0.3 0.6 setrgbcolor 120 60 50 0 360 arc fill showpage");
const logo = readFileSync("logo.jpg");

for (const [producers, copies] of [[{ ...libraries, ...quickPrograms }, 10], [slowPrograms, 3]]) {
  for (const [name, draw] of Object.entries(producers)) {
    mkdirSync(`${folder}/${name}`, { recursive: true });
    for (const kind of kinds) {
      for (let n = 1; n <= copies; n++) {
        writeFileSync(`${folder}/${name}/${kind}-${n}.pdf`, await draw(describe(kind), logo));
      }
    }
  }
}
