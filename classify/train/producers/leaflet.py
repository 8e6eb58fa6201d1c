"""Draws the document in page.json with ReportLab."""
import json

from reportlab.pdfgen.canvas import Canvas

with open("page.json") as file:
    d = json.load(file)

pdf = Canvas("page.pdf", pageCompression=d["compress"])
if d["logo"]:
    pdf.drawImage("logo.jpg", 300, 500, 250, 250)
for i, url in enumerate(d["links"]):
    pdf.linkURL(url, (300, 60 + 20 * i, 550, 75 + 20 * i))
for _ in range(d["pages"]):
    for i, line in enumerate([d["title"], *d["lines"]]):
        pdf.drawString(50, 780 - 14 * i, line)
    pdf.showPage()
pdf.save()
