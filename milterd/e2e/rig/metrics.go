package rig

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Metrics returns the page of metrics that a daemon serves at the address.
func Metrics(t testing.TB, address string) string {
	t.Helper()
	response, err := http.Get("http://" + address + "/metrics")
	Check(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	Check(t, err)
	return string(page)
}

// Metric returns the value of one series, such as go_goroutines.
func Metric(t testing.TB, address, series string) int64 {
	t.Helper()
	_, rest, _ := strings.Cut(Metrics(t, address), "\n"+series+" ")
	figure, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseInt(figure, 10, 64)
	Check(t, err)
	return value
}
