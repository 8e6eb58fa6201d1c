package config

// Store holds the [store] table.
type Store struct {
	StateDir  string   `toml:"state_dir" doc:"The folder of the SQLite store. Empty means $STATE_DIRECTORY, else /var/lib/pdfverdict if usable, else the user's XDG state folder."`
	Postgres  Secret   `toml:"postgres" doc:"A PostgreSQL URL, for several mail hosts that share one view. Empty uses SQLite."`
	Host      string   `toml:"host" doc:"The name of this mail host in cases. Empty uses the machine's."`
	Retention Duration `toml:"retention" default:"90d" min:"1" doc:"How long a closed case is kept. A case that is still held is never dropped."`
}

// HeldMail holds the [quarantine] table.
type HeldMail struct {
	MTA string `toml:"mta" default:"auto" oneof:"auto postfix sendmail" doc:"Whose hold queue to work on: auto, postfix or sendmail."`
}

// Review holds the [review] table.
type Review struct {
	Listen HostPort `toml:"listen" default:"127.0.0.1:7373" doc:"HOST:PORT."`
}
