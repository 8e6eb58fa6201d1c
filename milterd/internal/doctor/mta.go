package doctor

import (
	"fmt"
	"net"

	"github.com/dustin/go-humanize"

	"pdfverdict/config"
)

// sameEndpoint reports whether an MTA that connects to address reaches ours.
func sameEndpoint(ours config.Socket, address string) bool {
	var theirs config.Socket
	if theirs.UnmarshalText([]byte(address)) != nil || theirs.Network != ours.Network {
		return false
	}
	if ours.Network == "unix" {
		return theirs == ours
	}
	ourHost, ourPort, _ := net.SplitHostPort(ours.Address)
	host, port, _ := net.SplitHostPort(theirs.Address)
	return port == ourPort && (host == ourHost || net.ParseIP(ourHost).IsUnspecified() || isLoopback(host) && isLoopback(ourHost))
}

func isLoopback(host string) bool {
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// checkSize compares the MTA's size limit, where 0 means none, with ours.
func checkSize(limit uint64, ours config.Size, howToSet string) []Problem {
	if limit != 0 && limit <= uint64(ours) {
		return nil
	}
	accepts := "any size"
	if limit != 0 {
		accepts = humanize.IBytes(limit)
	}
	return []Problem{{
		Text: fmt.Sprintf("the MTA accepts messages of %s, and those over %s will be unscanned", accepts, ours),
		Fix:  fmt.Sprintf("%s%d, or raise limits.message_size", howToSet, int64(ours)),
	}}
}
