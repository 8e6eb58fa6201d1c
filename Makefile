VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' milterd/internal/engine/version.go)
PREFIX ?= /usr/local
# The feature tables and ordinary files that docs/model.md describes.
DATA ?= ../shared/data
# Where Sendmail and ClamAV are unpacked; .ci/install does it.
UNPACKED ?= /var/tmp/pdfverdict-unpacked
PDFS ?= $(DATA)/pdf
E2E ?= ./milterd/e2e ./milterd/internal/held/cases ./milterd/internal/held/review
FUZZTIME ?= 5m
ARCHES ?= amd64 arm64
# Only Docker's image format keeps a health check. For Docker, set IMAGE_BUILD='docker build'.
IMAGE_BUILD ?= podman build --format docker
IMAGE_BASE ?= docker.io/library/debian:12-slim

export CGO_ENABLED := 0
export PDFVERDICT_DATA := $(abspath $(DATA))
export PDFVERDICT_UNPACKED := $(UNPACKED)
BUILD := go build -trimpath -ldflags '-s -w'
# Tools stay out of go.mod, so that they add nothing to the product's dependencies.
LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
NFPM := go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0

.PHONY: build install test race lint corpus e2e soak fuzz bench model docs package-files deb rpm image clean

build:
	$(BUILD) -o bin/milterd ./milterd

install: build
	install -D bin/milterd $(DESTDIR)$(PREFIX)/bin/milterd

test:
	go test -timeout 30m ./...

race:
	CGO_ENABLED=1 go test -race -timeout 30m ./...

lint:
	go vet -tags corpus,e2e,soak,bench ./...
	$(LINT) run

corpus:
	go test -tags corpus -timeout 30m ./...

e2e:
	go test -tags e2e,corpus -timeout 30m -count 1 -p 1 $(E2E)

soak:
	go test -tags e2e,soak -run TestSoak -timeout 2h -count 1 -v ./milterd/e2e

bench:
	go test -tags bench -timeout 1h -count 1 -v ./milterd/e2e/bench -pdfs $(abspath $(PDFS)) $(BENCH)

model: build
	PATH="$(CURDIR)/bin:$$PATH" classify/train/producers/rows.sh $(DATA)/documents > bin/documents.csv
	go run ./classify/train/letters -weights features/letter/wording.weights $(DATA)/pdf $(DATA)/documents > bin/letters.csv
	bin/milterd train --config /dev/null --output classify/default.model \
		$(sort $(wildcard $(DATA)/tables/layout/*.csv.gz)) $(sort $(wildcard $(DATA)/tables/keywords/*.csv.gz)) \
		classify/train/producers/producers.csv classify/train/producers/debian.csv.gz bin/documents.csv bin/letters.csv

fuzz:
	@grep -rHo --include '*_test.go' '^func Fuzz\w*' . | sed 's|/[^/]*:func | |' | while read -r package target; do \
		echo "$$package $$target"; go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x $$package || exit 1; \
	done

docs: build
	bin/milterd findings --config /dev/null > docs/findings.md

# The packaged configuration has its keys commented out, so that a later
# release can improve the defaults.
package-files: build
	for arch in $(ARCHES); do GOOS=linux GOARCH=$$arch $(BUILD) -o bin/package/$$arch/milterd ./milterd || exit 1; done
	bin/milterd config print --config /dev/null | sed 's/^[a-z]/#&/' > bin/package/milterd.toml
	for shell in bash fish zsh; do bin/milterd completion $$shell > bin/package/completion.$$shell || exit 1; done
	gzip -9n < systemd/package/milterd.8 > bin/package/milterd.8.gz
	systemd/package/copyright.sh > bin/package/copyright

deb rpm: package-files
	mkdir -p dist
	for arch in $(ARCHES); do ARCH=$$arch VERSION=$(VERSION) $(NFPM) package -f systemd/package/nfpm.yaml -p $@ -t dist/ || exit 1; done

image: build
	install -D -t bin/image bin/milterd
	install -m 644 -t bin/image systemd/image/milterd.toml
	systemd/package/copyright.sh | install -m 644 /dev/stdin bin/image/copyright
	$(IMAGE_BUILD) --build-arg BASE=$(IMAGE_BASE) -f systemd/image/Containerfile -t pdfverdict:$(VERSION) -t pdfverdict bin/image

clean:
	rm -rf bin dist
