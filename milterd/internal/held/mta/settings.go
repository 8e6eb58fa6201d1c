package mta

import (
	"context"
	"os"
	"strings"
)

// Settings is the text of an MTA's configuration. Only its own fields are set.
type Settings struct {
	PostfixMain, PostfixMaster string // as postconf expands them
	Sendmail                   string
}

// ReadSettings returns the configuration of the MTA that owns the queue.
func ReadSettings(ctx context.Context, queue Queue) (settings Settings, err error) {
	switch mta := queue.(type) {
	case *postfix:
		if settings.PostfixMain, err = output(ctx, nil, mta.program("postconf"), "-x"); err != nil {
			return settings, err
		}
		settings.PostfixMaster, err = output(ctx, nil, mta.program("postconf"), "-Mx")
	case *sendmail:
		var text []byte
		text, err = os.ReadFile(mta.configFile())
		settings.Sendmail = string(text)
	}
	return settings, err
}

func (s *sendmail) configFile() string {
	for i, argument := range s.command {
		if argument == "-C" && i+1 < len(s.command) {
			return s.command[i+1]
		}
		if path, named := strings.CutPrefix(argument, "-C"); named {
			return path
		}
	}
	return "/etc/mail/sendmail.cf"
}
