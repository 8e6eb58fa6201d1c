# The Makefile builds what is under bin/package and sets ARCH and VERSION.
name: pdfverdict
arch: ${ARCH}
version: ${VERSION}
section: mail
maintainer: The pdfverdict authors <maintainers@pdfverdict.example>
license: MIT
description: |-
  PDF filter for Postfix and Sendmail
  A milter that finds the PDFs in a message, classifies them, and has the MTA
  hold the message when they are malicious or the classifier is in doubt.
contents:
  - {src: "bin/package/${ARCH}/milterd", dst: /usr/bin/milterd, expand: true, file_info: {mode: 0755}}
  - {src: bin/package/milterd.toml, dst: /etc/pdfverdict/milterd.toml, type: config|noreplace}
  - {src: systemd/*.service, dst: /usr/lib/systemd/system/}
  - {src: systemd/*.socket, dst: /usr/lib/systemd/system/}
  - {src: systemd/*.timer, dst: /usr/lib/systemd/system/}
  - {src: systemd/pdfverdict.sysusers, dst: /usr/lib/sysusers.d/pdfverdict.conf}
  - {src: bin/package/milterd.8.gz, dst: /usr/share/man/man8/milterd.8.gz}
  - {src: bin/package/completion.bash, dst: /usr/share/bash-completion/completions/milterd}
  - {src: bin/package/completion.fish, dst: /usr/share/fish/vendor_completions.d/milterd.fish}
  - {src: bin/package/completion.zsh, dst: /usr/share/zsh/vendor-completions/_milterd, packager: deb}
  - {src: bin/package/completion.zsh, dst: /usr/share/zsh/site-functions/_milterd, packager: rpm}
  - {src: bin/package/copyright, dst: /usr/share/doc/pdfverdict/copyright}
  # The manual keeps the repository's layout, so that its relative links work.
  - {src: "*.md", dst: /usr/share/doc/pdfverdict/}
  - {src: docs/*, dst: /usr/share/doc/pdfverdict/docs/}
  - {src: systemd/alerts.yml, dst: /usr/share/doc/pdfverdict/systemd/alerts.yml}
  - {src: systemd/clients/*, dst: /usr/share/doc/pdfverdict/systemd/clients/}
  - {src: systemd/image/milterd.toml, dst: /usr/share/doc/pdfverdict/systemd/image/milterd.toml}
  - {src: classify/train/README.md, dst: /usr/share/doc/pdfverdict/classify/train/README.md}
  - {src: classify/train/report/README.md, dst: /usr/share/doc/pdfverdict/classify/train/report/README.md}
  - {src: classify/train/table/README.md, dst: /usr/share/doc/pdfverdict/classify/train/table/README.md}
  - {src: features/brand/brands.txt, dst: /usr/share/doc/pdfverdict/features/brand/brands.txt}
  - {src: features/link/README.md, dst: /usr/share/doc/pdfverdict/features/link/README.md}
  - {src: LICENSE, dst: /usr/share/doc/pdfverdict/LICENSE}
scripts:
  postinstall: systemd/package/postinstall.sh
  preremove: systemd/package/preremove.sh
overrides:
  deb:
    depends: [passwd]
    recommends: [tesseract-ocr]
  rpm:
    depends: [shadow-utils]
    recommends: [tesseract, tesseract-langpack-eng]
