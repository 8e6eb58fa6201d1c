package engine

// Version is the release. The Makefile reads it for the packages.
const Version = "0.2.0"
