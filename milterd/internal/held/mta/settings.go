package mta

import (
	"context"
	"os"
	"strings"
)

// Settings is the configuration of an MTA. Only its own field is set.
type Settings struct {
	Postfix []Service
	// Sendmail is the text of sendmail.cf, followed by the options of its command line.
	Sendmail string
}

// ReadSettings returns the configuration of the MTA that owns the queue. For
// Postfix that is all its instances, unless $MAIL_CONFIG names one.
func ReadSettings(ctx context.Context, queue Queue) (settings Settings, err error) {
	switch mta := queue.(type) {
	case *postfix:
		settings.Postfix, err = mta.allServices(ctx)
	case *sendmail:
		settings.Sendmail, err = mta.configuration()
	}
	return settings, err
}

func (s *sendmail) configuration() (string, error) {
	file := "/etc/mail/sendmail.cf"
	if named := s.flagValues("-C"); len(named) > 0 {
		file = named[len(named)-1]
	}
	text, err := os.ReadFile(file)
	return strings.Join(append([]string{string(text)}, s.flagValues("-O")...), "\nO "), err
}

// flagValues reads both "-Cfile" and "-C file".
func (s *sendmail) flagValues(flag string) (values []string) {
	for i, argument := range s.command {
		if argument == flag && i+1 < len(s.command) {
			values = append(values, s.command[i+1])
		} else if value, found := strings.CutPrefix(argument, flag); found {
			values = append(values, value)
		}
	}
	return values
}
