#!/bin/sh
set -e

if ! getent passwd pdfverdict >/dev/null; then
	useradd --system --user-group --home-dir /var/lib/pdfverdict --shell /usr/sbin/nologin pdfverdict
fi
install -d -o pdfverdict -g pdfverdict -m 0700 /var/lib/pdfverdict

command -v systemctl >/dev/null || exit 0
units="pdfverdict.socket pdfverdict.service pdfverdict-review.service pdfverdict-apply.timer pdfverdict-digest.timer"
# An upgrade keeps the operator's choice of units. Removal deletes this mark.
mark=/var/lib/pdfverdict-units-enabled
start=try-restart
if [ ! -e $mark ]; then
	systemctl --quiet enable $units
	touch $mark
	start=start
else
	units="pdfverdict.service pdfverdict-review.service"
fi
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
	systemctl $start $units || echo "pdfverdict did not start; see 'journalctl -u pdfverdict'" >&2
fi
