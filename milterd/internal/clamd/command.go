package clamd

import (
	"bufio"
	"errors"
	"strings"
)

// command is a request, such as "zINSTREAM\x00".
type command struct {
	name string
	// end is the byte that ends it, and that must end the reply.
	end byte
}

// maxCommand allows for a path, so that SCAN gets an answer.
const maxCommand = 5000

var errLongCommand = errors.New("a client of clamd.listen does not speak the clamd protocol")

// readCommand takes the prefix z for a command that ends with NUL. One that
// has the prefix n, or none, ends with a line feed.
func readCommand(in *bufio.Reader) (command, error) {
	var text []byte
	end := byte('\n')
	for len(text) < maxCommand {
		next, err := in.ReadByte()
		switch {
		case err != nil:
			return command{}, err
		case next == end:
			return command{name: commandName(string(text)), end: end}, nil
		case next == 'z' && len(text) == 0:
			end = 0
		}
		text = append(text, next)
	}
	return command{}, errLongCommand
}

func commandName(text string) string {
	if name, prefixed := strings.CutPrefix(text, "z"); prefixed {
		return name
	}
	return strings.TrimSuffix(strings.TrimPrefix(text, "n"), "\r")
}
