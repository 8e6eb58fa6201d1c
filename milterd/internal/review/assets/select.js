// The box that selects a whole page of cases. All else works without scripts.
"use strict";

const all = document.getElementById("all");
if (all) {
  const boxes = [...all.form.querySelectorAll("input[name=id]")];
  all.parentElement.hidden = false;
  all.form.addEventListener("change", (event) => {
    if (event.target === all) {
      boxes.forEach((box) => (box.checked = all.checked));
    }
    const count = boxes.filter((box) => box.checked).length;
    all.checked = count === boxes.length;
    all.indeterminate = count > 0 && !all.checked;
    document.getElementById("selected").textContent = count || "All";
  });
}
