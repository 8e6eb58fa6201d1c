package config

import (
	"bytes"
	"errors"
	"net/url"
)

// Store holds the [store] table.
type Store struct {
	StateDir  string   `toml:"state_dir" comment:"The folder of the SQLite store. Empty means $STATE_DIRECTORY, else /var/lib/pdfverdict if usable, else the user's XDG state folder."`
	Postgres  Secret   `toml:"postgres" comment:"A PostgreSQL URL, for several mail hosts that share one view. Empty uses SQLite."`
	Host      string   `toml:"host" comment:"The name of this mail host in cases. Empty uses the MTA's own name. Set it where hosts that share a store have the same name."`
	Retention Duration `toml:"retention" default:"90d" min:"1h" comment:"How long a closed case is kept. A case that is still held is never dropped."`
}

// HeldMail holds the [quarantine] table.
type HeldMail struct {
	MTA              string       `toml:"mta" default:"auto" oneof:"auto postfix sendmail" comment:"Whose hold queue to work on: auto, postfix or sendmail."`
	SendmailCommand  []string     `toml:"sendmail_command" comment:"How to run Sendmail, such as [\"/usr/sbin/sendmail\", \"-C\", \"/etc/mail/other.cf\"]. Empty looks for sendmail. Postfix is found by $MAIL_CONFIG."`
	DeleteAfter      Age          `toml:"delete_after" comment:"Delete mail that we have held this long, such as \"30d\". Zero keeps it until someone decides."`
	DigestTo         Mailbox      `toml:"digest_to" default:"postmaster" comment:"Who gets the daily list of held mail. Empty sends none."`
	AlertTo          Mailbox      `toml:"alert_to" comment:"Who is told within a minute when mail is held, in one message for a burst. Empty tells nobody; recipients' requests then go to digest_to."`
	NoticeFrom       Mailbox      `toml:"notice_from" default:"postmaster" comment:"The From address of the digest and of notices."`
	NotifySenders    bool         `toml:"notify_senders" default:"true" comment:"Tell a sender who logged in that their message is held."`
	NotifyRecipients []DomainName `toml:"notify_recipients" comment:"Tell recipients in these domains that a message for them is held."`
}

// Review holds the [review] table.
type Review struct {
	Listen HostPort `toml:"listen" default:"127.0.0.1:7373" comment:"HOST:PORT. The page speaks plain HTTP: reach it through SSH or a proxy that adds TLS."`
	URL    WebURL   `toml:"url" comment:"The page's address in a browser, if a proxy serves it, such as \"https://review.example.com\". The digest, alerts and recipients' notices link to it."`

	LinkLife    Duration `toml:"link_life" default:"7d" min:"1s" comment:"How long the link in a recipient's notice works."`
	SelfRelease bool     `toml:"self_release" default:"false" comment:"Let the sole recipient of an uncertain message release it through that link, unless it may be a lure."`

	Previews       bool     `toml:"previews" default:"true" comment:"Let logins with that right see the first pages and the text of held mail. With false, none are made, and those that exist are erased."`
	TrustedServers []string `toml:"trusted_servers" comment:"The names with which your own servers start their Authentication-Results fields. Other servers' results are shown as unverified."`
}

// WebURL is the address of a page, or empty.
type WebURL string

// UnmarshalText insists on a scheme, which decides whether cookies need TLS.
func (w *WebURL) UnmarshalText(text []byte) error {
	parsed, err := url.Parse(string(text))
	if len(text) > 0 && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		return errors.New(`write a whole address, such as "https://review.example.com"`)
	}
	*w = WebURL(text)
	return nil
}

// ReplyText is a piece of an SMTP reply, or empty.
type ReplyText string

// UnmarshalText refuses what would break the reply's one line.
func (r *ReplyText) UnmarshalText(text []byte) error {
	const longest = 100
	if len(text) > longest || bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return errors.New("write one line of at most 100 ASCII characters")
	}
	*r = ReplyText(text)
	return nil
}
