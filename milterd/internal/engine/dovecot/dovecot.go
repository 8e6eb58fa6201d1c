// Package dovecot reads the files of Dovecot's mail stores that no other program
// writes: sdbox and mdbox, and its own framing of LZ4. Start with Messages.
package dovecot

import (
	"bytes"
	"errors"
	"path/filepath"
	"regexp"
)

// Only Dovecot can give the mail that has one of these errors. CopyCommand makes it do so.
var (
	ErrEncrypted = errors.New("encrypted by Dovecot's mail_crypt")
	ErrDetached  = errors.New("stored by Dovecot with the attachments apart")
)

// CopyCommand writes a user's mail, whole and not encrypted, to a new Maildir.
// Doveadm refuses to copy between layouts unless they are given one separator.
const CopyCommand = "doveadm -o plugin/mail_crypt_save_version=0 -o namespace/inbox/separator=/ backup -u USER maildir:NEW-FOLDER:LAYOUT=fs"

// IsEncrypted reports whether head starts a file or message that mail_crypt wrote.
func IsEncrypted(head []byte) bool { return bytes.HasPrefix(head, []byte("CRYPTED\x03\x07")) }

var (
	mailFile  = regexp.MustCompile(`/((cur|new)/\d{9,}\.[^./]*\.[^/]*|cur/[^/]*:2,[A-Za-z]*|storage/m\.\d+|dbox-Mails/u\.\d+)$`)
	indexFile = regexp.MustCompile(`^(dovecot(\.list|\.map)?\.index.*|dovecot-(uid|acl|keywords|attributes).*|dovecot\.mailbox\.log.*|\.?dovecot\.svbin|` +
		`subscriptions|maildirfolder|maildirsize|courierimap(uiddb|subscribed|acl)|.*\.glass|iamglass|flintlock)$`)
)

// NamesMail reports whether a path is that of mail in a Maildir, an sdbox or an mdbox.
func NamesMail(path string) bool {
	if absolute, err := filepath.Abs(path); err == nil { // the scan may start inside the store
		path = absolute
	}
	return mailFile.MatchString(path) && filepath.Ext(path) != ".pdf"
}

// NamesIndex reports whether a path is that of a file in which a store keeps
// its indexes, flags or quota. A user may give an mbox such a name too.
func NamesIndex(path string) bool { return indexFile.MatchString(filepath.Base(path)) }
