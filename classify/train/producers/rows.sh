#!/bin/sh
# Prints the table of the ordinary PDFs in FOLDER/<source>/, with the columns
# of the layout and keywords views. milterd must be on the PATH.
set -eu
export LC_ALL=C

cd "${1:?usage: rows.sh FOLDER}"
rows=$(milterd features --config /dev/null -- */*.pdf)
# The name and 77 columns. A name with "!" in it is that of an embedded PDF.
printf '%s\n' "$rows" | grep -v '!' | cut -d, -f1-78 | sed '1s/$/,label/; 2,$s/$/,benign/'
