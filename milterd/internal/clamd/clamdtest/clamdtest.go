// Package clamdtest is a client of the clamd protocol, for tests.
package clamdtest

import (
	"encoding/binary"
	"io"
	"net"
	"slices"
	"time"
)

// Chunks returns data as the chunks of a stream, with the empty one that ends it.
func Chunks(data []byte, size int) []byte {
	var stream []byte
	for chunk := range slices.Chunk(data, size) {
		stream = append(binary.BigEndian.AppendUint32(stream, uint32(len(chunk))), chunk...)
	}
	return binary.BigEndian.AppendUint32(stream, 0)
}

// Stream returns the request that rspamd and Exim send.
func Stream(data []byte) string { return "zINSTREAM\x00" + string(Chunks(data, max(1, len(data)))) }

// Ask sends a request over TCP, and returns all that comes back until the connection ends.
func Ask(address, request string) (string, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(2 * time.Minute)) // the write reports a closed connection
	if _, err := io.WriteString(conn, request); err != nil {
		return "", err
	}
	if err := conn.(*net.TCPConn).CloseWrite(); err != nil {
		return "", err
	}
	reply, err := io.ReadAll(conn)
	return string(reply), err
}
