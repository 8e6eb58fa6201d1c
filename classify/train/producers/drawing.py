"""Plots the drawing in page.json with Matplotlib."""
import json

import matplotlib
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

with open("page.json") as file:
    d = json.load(file)

matplotlib.rcParams["pdf.compression"] = 6 if d["compress"] else 0
figure = Figure()
axes = figure.add_subplot(xlim=(0, 595), ylim=(0, 842))
axes.add_collection(LineCollection([(s[:2], s[2:]) for s in d["strokes"]]))
for i, label in enumerate(d["labels"]):
    axes.text(50, 50 + 14 * i, label)
if not d["labels"]:
    axes.set_axis_off()
figure.savefig("page.pdf")
