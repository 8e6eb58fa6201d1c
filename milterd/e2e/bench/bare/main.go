// Bare is the least that a milter on go-milter can do: it reads each message
// and accepts it. The benchmark uses it as the floor. Its one argument is the
// address to listen on.
package main

import (
	"log"
	"net"
	"os"

	"github.com/emersion/go-milter"
)

// reader answers nothing but the end of a message.
type reader struct{ milter.NoOpMilter }

func (reader) Connect(string, string, uint16, net.IP, *milter.Modifier) (milter.Response, error) {
	return nil, nil
}
func (reader) MailFrom(string, *milter.Modifier) (milter.Response, error)       { return nil, nil }
func (reader) RcptTo(string, *milter.Modifier) (milter.Response, error)         { return nil, nil }
func (reader) Header(string, string, *milter.Modifier) (milter.Response, error) { return nil, nil }
func (reader) BodyChunk([]byte, *milter.Modifier) (milter.Response, error)      { return nil, nil }

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: bare HOST:PORT")
	}
	listener, err := net.Listen("tcp", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	server := milter.Server{
		NewMilter: func() milter.Milter { return reader{} },
		Protocol: milter.OptNoHelo | milter.OptNoEOH | milter.OptNoData | milter.OptNoUnknown |
			milter.OptNoConnReply | milter.OptNoMailReply | milter.OptNoRcptReply |
			milter.OptNoHeaderReply | milter.OptNoBodyReply,
	}
	log.Fatal(server.Serve(listener))
}
