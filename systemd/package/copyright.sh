#!/bin/sh
# Prints our licence and the notices of everything that is linked into milterd.
set -e
cat LICENSE
{
	echo "Go $(go env GOROOT)"
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./milterd | sort -u
} | while read -r module folder; do
	printf '\n======== %s ========\n\n' "$module"
	find "$folder/" -maxdepth 2 -type f ! -name '*.go' \
		\( -iname '*licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' -o -path '*/licenses/*' \) | sort | xargs -r cat
done
# go-pdfium ships no notices for the wasm that it embeds. Check these when it is upgraded.
cat systemd/package/pdfium-notices.txt
