#!/bin/sh
# Unpacks the PDFs of some of Debian 12's documentation into FOLDER/<package>/,
# and prints their table, which is kept as debian.csv.gz. Besides manuals they hold
# sample letters and theses, and logos and figures from many drawing programs.
# milterd must be on the PATH.
set -eu

packages="asymptote-doc r-doc-pdf texlive-latex-recommended-doc texlive-pictures-doc texlive-publishers-doc"

folder=${1:?usage: debian.sh FOLDER}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for package in $packages; do
	(cd "$work" && apt-get download "$package" >&2)
	dpkg-deb --extract "$work/$package"_*.deb "$work/$package"
	find "$work/$package" -type f -name '*.pdf.gz' -exec gunzip --force {} +
	mkdir -p "$folder/$package"
	find "$work/$package" -type f -name '*.pdf' -exec sha256sum {} + | while read -r sum path; do
		cp "$path" "$folder/$package/$(printf %.16s "$sum").pdf"
	done
done

"$(dirname "$0")/rows.sh" "$folder"
