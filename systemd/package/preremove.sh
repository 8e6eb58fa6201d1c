#!/bin/sh
# dpkg passes "remove" and rpm 0, unless this is an upgrade. The cases in
# /var/lib/pdfverdict stay, as does the mail that they describe.
set -e
case $1 in remove | 0) ;; *) exit 0 ;; esac

echo "Take pdfverdict out of the MTA's list of milters, or it will defer all mail." >&2
rm -f /var/lib/pdfverdict-units-enabled
command -v systemctl >/dev/null || exit 0
units="pdfverdict.socket pdfverdict.service pdfverdict-review.service pdfverdict-apply.timer pdfverdict-digest.timer"
systemctl --quiet disable $units
if [ -d /run/systemd/system ]; then
	systemctl stop $units
fi
