// Package config declares the settings. The structs in this file and their
// tags are the one source of the parser, the defaults, the checks and the
// annotated example; start with Config and Load.
//
// go-toml reads and writes the file, by the tags toml and comment. A key with
// an example needs omitempty, unless it is a pointer. default, example, min and max are
// values as they would be typed; oneof lists the words that a string may be.
package config

// Config is the whole configuration file.
type Config struct {
	Milter        Milter              `toml:"milter" comment:"The conversation with the MTA."`
	Clamd         Clamd               `toml:"clamd" comment:"A second way in, for rspamd, Exim and amavis: the protocol of ClamAV's clamd."`
	Thresholds    Thresholds          `toml:"thresholds" comment:"How the model's figures become a verdict. 'milterd eval --sweep' shows what other values would hold and miss."`
	Actions       Actions             `toml:"actions" comment:"What happens to a message with each verdict: accept, quarantine, reject, tempfail or discard."`
	Model         Model               `toml:"model" comment:"The classifier."`
	Findings      map[string]Severity `toml:"findings" comment:"Changes the severity of a finding to note, suspicious or dangerous, or turns it off." example:"script-on-open = note"`
	Links         Links               `toml:"links" comment:"Domains that you know. An entry covers its subdomains."`
	Authenticated Authenticated       `toml:"authenticated" comment:"Mail from clients that logged in."`
	Limits        Limits              `toml:"limits" comment:"A message past a limit on its content is unscanned. Past a limit on load, the sender is asked to retry."`
	Workers       Workers             `toml:"workers" comment:"The sandboxed processes that read messages."`
	OCR           OCR                 `toml:"ocr" comment:"Reading the words in a PDF that is only a picture, where the mail gives a reason. It needs tesseract."`
	Log           Log                 `toml:"log" comment:"The log of 'milterd serve', written to standard error."`
	Metrics       Metrics             `toml:"metrics" comment:"Prometheus metrics at /metrics and a health check at /health."`
	Store         Store               `toml:"store" comment:"Where the cases of held messages are kept. Another folder or database needs a restart."`
	Quarantine    HeldMail            `toml:"quarantine" comment:"Looking after held mail."`
	Review        Review              `toml:"review" comment:"The page that 'milterd review' serves."`
	Rules         Rules               `toml:"rules" comment:"The rules that allowing and blocking make. 'milterd rules list' shows them."`
	DKIM          DKIM                `toml:"dkim" comment:"Checking signatures, for rules about senders. Only mail that would be stopped is checked."`
	Brands        []Brand             `toml:"brands,omitempty" comment:"A name that lures may imitate, such as your own or your bank's, and the domains that are really its own."`
	Domains       []Domain            `toml:"domains,omitempty" comment:"Thresholds and actions for the recipients of one domain. Keys left out keep their general value."`
	Exceptions    []Exception         `toml:"exceptions,omitempty" comment:"Mail to deliver whatever its verdict. Every key that a rule sets must match, and a list matches by any entry."`

	objections     []error
	trustedSigners []trustedSigner
}

// Milter holds the [milter] table.
type Milter struct {
	Listen        Socket    `toml:"listen" default:"inet:127.0.0.1:7371" comment:"inet:HOST:PORT, inet:PORT@HOST or unix:/PATH. A socket from systemd takes its place. A change needs a restart."`
	SocketMode    FileMode  `toml:"socket_mode" default:"0660" comment:"The mode of a unix socket. A change needs a restart."`
	SocketGroup   string    `toml:"socket_group" comment:"The group of a unix socket, such as postfix. Empty keeps the daemon's. A change needs a restart."`
	MonitorOnly   bool      `toml:"monitor_only" comment:"Add headers and log, but deliver everything."`
	RejectContact ReplyText `toml:"reject_contact" comment:"Whom the sender of a rejected message can ask, such as \"postmaster@example.com\" or a web address. It is added to the SMTP reply."`
}

// Clamd holds the [clamd] table.
type Clamd struct {
	Listen OptionalSocket `toml:"listen" comment:"An address as for milter.listen, such as inet:127.0.0.1:7374. Empty opens nothing. socket_mode, socket_group and monitor_only of [milter] apply here too. A change needs a restart."`
}

// Thresholds holds the [thresholds] table.
type Thresholds struct {
	MaliciousScore float64 `toml:"malicious_score" default:"0.62" min:"0" max:"1" comment:"A PDF that the trees call malicious is malicious from this score up."`
	MinAgreement   float64 `toml:"min_agreement" default:"0.5" min:"0" max:"1" comment:"Below this agreement among the trees a PDF is uncertain. 0.5 asks for three trees in four."`
	SecondOpinion  bool    `toml:"second_opinion" default:"true" comment:"Clear a doubted PDF that was read to the end and holds only content known to be harmless."`
}

// Actions holds the [actions] table.
type Actions struct {
	Malicious Action `toml:"malicious" default:"quarantine"`
	Uncertain Action `toml:"uncertain" default:"quarantine"`
	Unscanned Action `toml:"unscanned" default:"quarantine"`
	Encrypted Action `toml:"encrypted" default:"accept"`
}

// Model holds the [model] table.
type Model struct {
	Path string `toml:"path" comment:"A file written by 'milterd train'. Empty uses the embedded model."`
}

// Links holds the [links] table.
type Links struct {
	Blocked      []DomainName `toml:"blocked" comment:"A link to one of these makes a PDF malicious."`
	BlockedFiles []string     `toml:"blocked_files" comment:"Files of URLs or hosts, one to a line, such as URLhaus, OpenPhish or a hosts file. A link that they list makes a PDF malicious. A changed file is read again without a reload."`
	Trusted      []DomainName `toml:"trusted" comment:"A link to one of these raises no finding."`
}

// Brand is one [[brands]] entry.
type Brand struct {
	Name    string       `toml:"name,omitempty" example:"Example Bank" comment:"As documents write it. The name of a built-in brand adds the domains to that brand."`
	Domains []DomainName `toml:"domains,omitempty" example:"bank.example" comment:"An entry covers its subdomains."`
}

// Limits holds the [limits] table.
type Limits struct {
	MessageSize     Size     `toml:"message_size" default:"200 MiB" min:"1 KiB" max:"64 GiB" comment:"Keep this above the MTA's own size limit."`
	Parts           int      `toml:"parts" default:"100000" min:"1" comment:"MIME parts, and archive members that are PDFs or containers, in a message."`
	Nesting         int      `toml:"nesting" default:"64" min:"1" max:"1000" comment:"Multiparts, forwarded messages, archives and PDFs inside one another."`
	PDFs            int      `toml:"pdfs" default:"2000" min:"1" comment:"PDFs in a message."`
	DecodedBytes    Size     `toml:"decoded_bytes" default:"256 MiB" min:"1 KiB" comment:"Memory for a message's unpacked PDFs, the containers around them and their inflated streams."`
	UnpackedBytes   Size     `toml:"unpacked_bytes" default:"1 GiB" min:"1 KiB" comment:"All that a message's archives unpack to. Searching it costs time, but no memory."`
	Objects         int      `toml:"objects" default:"2000000" min:"1" comment:"Objects in a PDF."`
	PasswordGuesses int      `toml:"password_guesses" default:"40" min:"0" comment:"Words from the message that are tried on a locked file."`
	ScanTime        Duration `toml:"scan_time" default:"20s" min:"1ms" comment:"CPU time for a message."`
	Connections     int      `toml:"connections" default:"1000" min:"1" comment:"Connections from the MTA that may send mail at once."`
	IdleTime        Duration `toml:"idle_time" default:"4h" min:"1ms" comment:"Silence before a connection is closed. The MTA is silent during a slow upload."`
	BufferedBytes   Size     `toml:"buffered_bytes" default:"512 MiB" min:"1 KiB" comment:"All the messages in memory at once."`
}

// Workers holds the [workers] table.
type Workers struct {
	Count     int      `toml:"count" min:"0" max:"1024" comment:"The most that run at once. 0 means one for each core, and at least two."`
	Memory    Size     `toml:"memory" default:"768 MiB" min:"64 MiB" comment:"What one may allocate, besides the message. Keep it well above limits.decoded_bytes."`
	Uses      int      `toml:"uses" default:"10000" min:"1" comment:"Messages that one reads before it is replaced."`
	WaitTime  Duration `toml:"wait_time" default:"30s" min:"1ms" comment:"How long a message waits for a free worker before the sender is asked to retry."`
	QuickTime Duration `toml:"quick_time" default:"100ms" min:"1ms" comment:"CPU time that a message gets on any worker. One that needs more, or needs OCR, goes on in the slow lane, which never takes the last worker."`
	SlowQueue int      `toml:"slow_queue" default:"32" min:"0" comment:"Messages that may wait for the slow lane. Keep it well below the MTA's number of SMTP sessions."`
}

// OCR holds the [ocr] table.
type OCR struct {
	Enabled   bool     `toml:"enabled" default:"true" comment:"Use tesseract if it is installed."`
	Program   string   `toml:"program" default:"tesseract" comment:"Its name on the PATH, or its path. It must be the program itself, and not a script."`
	Languages []string `toml:"languages" comment:"Languages besides English, by tesseract's names, such as deu or fra. Each costs time, and English alone reads Latin letters but for their accents."`
	Time      Duration `toml:"time" default:"20s" min:"1s" max:"1h" comment:"CPU time for the pictures of a message. A PDF whose picture is past a limit is unscanned."`
	Pictures  int      `toml:"pictures" default:"30" min:"1" comment:"Different pictures that are read in a message."`
}

// Log holds the [log] table.
type Log struct {
	Format string `toml:"format" default:"text" oneof:"text json" comment:"text (key=value) or json. A change needs a restart."`
}

// Metrics holds the [metrics] table.
type Metrics struct {
	Listen HostPort `toml:"listen" comment:"HOST:PORT, such as 127.0.0.1:7372. Empty opens no port. A change needs a restart."`
}
