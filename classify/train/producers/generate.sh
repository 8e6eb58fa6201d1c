#!/bin/sh
# Writes ordinary PDFs from real producers into FOLDER/<producer>/, and
# prints their table, which is kept as producers.csv. milterd must be on the PATH.
# Needs npm and Debian's chromium, ghostscript, libreoffice-writer, qpdf,
# texlive-latex-base, texlive-fonts-recommended and wkhtmltopdf.
set -eu

mkdir -p "${1:?usage: generate.sh FOLDER}"
folder=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp "$(dirname "$0")"/*.mjs "$work"
cd "$work"
npm install --silent --ignore-scripts --prefix . jspdf@3 pdf-lib@1 pdfkit@0.17 pdfmake@0.2
HOME=$work QT_QPA_PLATFORM=offscreen node generate.mjs "$folder"

cd "$folder"
milterd features -- */*.pdf >"$work/rows.csv"
sed '1s/$/,label/; 2,$s/$/,benign/' "$work/rows.csv"
