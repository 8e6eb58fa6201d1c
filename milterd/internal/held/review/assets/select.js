// The box that selects a whole page of cases. All else works without scripts.
"use strict";

const all = document.getElementById("all");
if (all) {
  const boxes = [...all.form.querySelectorAll(".pick input")];
  const every = document.getElementById("every");
  const update = ({ target }) => {
    if (target === all || target === every) {
      boxes.forEach((box) => (box.checked = target.checked));
    }
    const count = boxes.filter((box) => box.checked).length;
    all.checked = count === boxes.length;
    all.indeterminate = count > 0 && !all.checked;
    if (every && !all.checked) {
      every.checked = false;
    }
    document.getElementById("selected").textContent = every?.checked ? "All" : count || "Page";
  };
  all.parentElement.hidden = false;
  all.form.addEventListener("change", update);
  addEventListener("pageshow", update);
}
