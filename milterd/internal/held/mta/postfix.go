package mta

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
)

// postfix's commands find their instance by $MAIL_CONFIG, which they inherit.
type postfix struct {
	dir      string // of the commands
	settings *postfixSettings
}

type postfixSettings struct {
	host, sendmail, nullSender, queueDir string
	lifetime                             time.Duration
}

func (p *postfix) program(name string) string { return filepath.Join(p.dir, name) }

func (p *postfix) config(ctx context.Context) (*postfixSettings, error) {
	if p.settings != nil {
		return p.settings, nil
	}
	text, err := output(ctx, nil, p.program("postconf"), "-hx",
		"myhostname", "sendmail_path", "empty_address_recipient", "queue_directory", "maximal_queue_lifetime", "bounce_queue_lifetime")
	if err != nil {
		return nil, fmt.Errorf("%w; set MAIL_CONFIG to the folder of main.cf, or quarantine.mta to sendmail", err)
	}
	values := strings.Split(text, "\n")
	if len(values) < 6 {
		return nil, fmt.Errorf("postconf printed %q; check main.cf with 'postfix check'", text)
	}
	p.settings = &postfixSettings{
		host: values[0], sendmail: values[1], nullSender: values[2], queueDir: values[3],
		lifetime: min(lifetime(values[4]), lifetime(values[5])),
	}
	return p.settings, nil
}

func (p *postfix) Host(ctx context.Context) (string, error) {
	settings, err := p.config(ctx)
	if err != nil {
		return "", err
	}
	return settings.host, nil
}

func (p *postfix) Held(ctx context.Context) ([]Message, error) {
	settings, err := p.config(ctx)
	if err != nil {
		return nil, err
	}
	listing, err := output(ctx, nil, p.program("postqueue"), "-j")
	if err != nil {
		return nil, fmt.Errorf("%w; start Postfix, or run this with sudo", err)
	}
	return readListing(listing, settings.nullSender)
}

// readListing drops repeats, which postqueue prints when the queue changes under it.
func readListing(listing, nullSender string) ([]Message, error) {
	var held []Message
	seen := map[string]bool{}
	for line := range strings.Lines(listing) {
		var entry struct {
			Queue      string `json:"queue_name"`
			ID         string `json:"queue_id"`
			Arrived    int64  `json:"arrival_time"`
			Sender     string
			Recipients []struct{ Address string }
		}
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			return nil, fmt.Errorf("reading postqueue -j: %w; Postfix 3.1 or later is needed", err)
		}
		if entry.Queue != "hold" || seen[entry.ID] || checkID(entry.ID) != nil {
			continue
		}
		seen[entry.ID] = true
		m := Message{ID: entry.ID, Arrived: time.Unix(entry.Arrived, 0)}
		if entry.Sender != nullSender {
			m.Sender = entry.Sender
		}
		for _, recipient := range entry.Recipients {
			m.Recipients = append(m.Recipients, recipient.Address)
		}
		held = append(held, m)
	}
	return held, nil
}

func (p *postfix) Export(ctx context.Context, m Message, w io.Writer) error {
	if err := checkID(m.ID); err != nil {
		return err
	}
	_, err := run(ctx, nil, w, p.program("postcat"), "-bhq", m.ID)
	return err
}

// Release gives old mail a fresh lifetime, or it would bounce at the first
// temporary failure. Requeueing does that too, but is the last resort: it sends
// always_bcc a second copy, and drops the content filter that smtpd had chosen.
func (p *postfix) Release(ctx context.Context, m Message) error {
	settings, err := p.config(ctx)
	if err = errors.Join(err, checkID(m.ID)); err != nil {
		return err
	}
	hasTime := time.Since(m.Arrived) < settings.lifetime/2
	if !hasTime {
		hasTime = restartLifetime(filepath.Join(settings.queueDir, "hold", m.ID), time.Now()) == nil
	}
	if hasTime {
		return p.postsuper(ctx, "-H", m.ID, "released from hold")
	}
	if err := p.postsuper(ctx, "-r", m.ID, "requeued"); err != nil {
		return err
	}
	// Without this wake-up call, pickup finds the message within a minute.
	_, _ = run(ctx, nil, nil, p.program("postkick"), "public", "pickup", "W")
	return nil
}

func (p *postfix) Flush(ctx context.Context, m Message) error {
	if err := checkID(m.ID); err != nil {
		return err
	}
	_, err := run(ctx, nil, nil, p.program("postqueue"), "-i", m.ID)
	return err
}

func (p *postfix) Delete(ctx context.Context, m Message) error {
	return p.postsuper(ctx, "-d", m.ID, "removed")
}

// postsuper exits with 0 when nothing matched, so its report must be read.
func (p *postfix) postsuper(ctx context.Context, option, id, success string) error {
	if err := checkID(id); err != nil {
		return err
	}
	report, err := run(ctx, nil, nil, p.program("postsuper"), option, id, "hold")
	switch {
	case err != nil:
		return err
	case strings.Contains(report, id+": "+success):
		return nil
	case strings.Contains(report, "warning: "+id):
		return errors.New(strings.TrimSpace(report))
	}
	return ErrNotHeld
}

func (p *postfix) Submit(ctx context.Context, recipient string, message []byte) error {
	settings, err := p.config(ctx)
	if err != nil {
		return err
	}
	_, err = run(ctx, message, nil, settings.sendmail, "-i", "-f", "<>", "--", recipient)
	return err
}
