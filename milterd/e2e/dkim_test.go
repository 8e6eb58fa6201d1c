//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pdfverdict/milterd/e2e/rig"
)

const keyName = "test._domainkey.example.org"

// signer is OpenDKIM with a new key for example.org.
type signer struct{ socket, verifying, key string }

func startSigner(t *testing.T, canonicalisation string) signer {
	dir, address := rig.Dir(t), rig.Address(t)
	rig.Run(t, "opendkim-genkey", "-D", dir, "-d", "example.org", "-s", "test")
	zone, err := os.ReadFile(filepath.Join(dir, "test.txt"))
	rig.Check(t, err)
	record := ""
	for i, piece := range strings.Split(string(zone), `"`) {
		if i%2 == 1 {
			record += piece
		}
	}
	signing := rig.WriteFile(t, dir, "sign.conf", "Mode s\nDomain example.org\nSelector test\n"+
		"Canonicalization "+canonicalisation+"/"+canonicalisation+"\nRequireSafeKeys no\nKeyFile "+dir+"/test.private\n")
	rig.Start(t, exec.Command("opendkim", "-f", "-x", signing, "-p", "inet:"+rig.Port(address)+"@127.0.0.1")).
		AwaitSocket("tcp", address)
	keys := rig.WriteFile(t, dir, "keys", keyName+" "+record+"\n")
	return signer{"inet:" + address, rig.WriteFile(t, dir, "verify.conf", "Mode v\nTestPublicKeys "+keys+"\n"), record}
}

func (s signer) verifies(t *testing.T, message []byte) bool {
	path := rig.WriteFile(t, t.TempDir(), "message", string(message))
	verdict, _ := exec.Command("opendkim", "-x", s.verifying, "-t", path).CombinedOutput()
	return bytes.Contains(verdict, []byte("succeeded"))
}

func TestDKIMVerifiesAfterDeliveryAndAfterRelease(t *testing.T) {
	dkim := startSigner(t, "simple")
	origin := rig.StartPostfix(t, dkim.socket)
	forEachMTA(t, "", func(t *testing.T, _ *rig.Daemon, mta *rig.MTA) {
		clean, held := cleanMail(forgeries[0]), maliciousMail(forgeries[0])
		clean.Data, held.Data = origin.Deliver(clean).Data, origin.Deliver(held).Data

		delivered := mta.Deliver(clean)
		mta.Release(mta.Hold(held))
		for verdict, delivery := range map[string]rig.Delivery{"clean": delivered, "malicious": mta.Sink.Await(held.ID)} {
			if wantVerdict(t, delivery, verdict); !dkim.verifies(t, delivery.Data) {
				t.Errorf("the signature of the %s message broke", verdict)
			}
		}
		if dkim.verifies(t, bytes.Replace(delivered.Data, []byte("Invoice"), []byte("Changed"), 1)) {
			t.Error("a changed subject verifies too")
		}
	})
}
