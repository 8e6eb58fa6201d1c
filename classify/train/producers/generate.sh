#!/bin/sh
# Writes ordinary PDFs from real producers into FOLDER/<producer>/, and
# prints their table, which is kept as producers.csv. milterd must be on the PATH.
# Needs npm and Debian's chromium, ghostscript, gnuplot-nox, graphviz, inkscape,
# libreoffice-writer, librsvg2-bin, python3-matplotlib, python3-reportlab, qpdf,
# texlive-latex-base, texlive-fonts-recommended, weasyprint and wkhtmltopdf.
set -eu

mkdir -p "${1:?usage: generate.sh FOLDER}"
folder=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp "$here"/*.mjs "$here"/*.py "$work"
cd "$work"
npm install --silent --ignore-scripts --prefix . jspdf@3 pdf-lib@1 pdfkit@0.17 pdfmake@0.2
HOME=$work QT_QPA_PLATFORM=offscreen node generate.mjs "$folder"

"$here/rows.sh" "$folder"
