//go:build corpus

package mime_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	mt "pdfverdict/mime/mimetest"
)

// TestRealArchivers reads what 7z, zip, tar and openssl write.
func TestRealArchivers(t *testing.T) {
	const sign = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=a -keyout k -out c && openssl cms -sign -binary -nodetach -signer c -inkey k -in a.dat -out out.x -outform "
	want := pdfWith(slices.Concat(noise(50000), make([]byte, 90000)))
	for _, command := range []string{
		"7z a -t7z out.x 0.bin a.dat", "7z a -t7z -ms=off out.x 0.bin a.dat", "7z a -t7z -m0=lzma out.x 0.bin a.dat", "7z a -t7z -m0=ppmd out.x 0.bin a.dat",
		"7z a -t7z -m0=bzip2 out.x 0.bin a.dat", "7z a -t7z -pS3cret out.x 0.bin a.dat", "7z a -t7z -pS3cret -mx0 out.x 0.bin a.dat",
		"7z a -t7z -pS3cret -m0=ppmd out.x 0.bin a.dat", "7z a -t7z -pS3cret -mhe out.x 0.bin a.dat", "7z a -t7z -pS3cret -ms=off -m0=lzma out.x 0.bin a.dat",
		"7z a -tzip -mm=lzma out.x 0.bin a.dat", "7z a -tzip -mm=bzip2 out.x a.dat", "7z a -tzip -mm=xz out.x a.dat", "7z a -tzip -pS3cret out.x 0.bin a.dat",
		"7z a -tzip -pS3cret -mem=aes128 out.x a.dat", "7z a -tzip -pS3cret -mem=aes256 -mx0 out.x 0.bin a.dat",
		"zip -P S3cret out.x 0.bin a.dat", "zip -0 -P S3cret out.x a.dat", "zip -fz out.x a.dat", "zip - - <a.dat | cat >out.x",
		"tar czf out.x 0.bin a.dat", "tar cjf out.x 0.bin a.dat", "tar cJf out.x 0.bin a.dat", "tar --zstd -cf out.x a.dat", "tar --format=v7 -cf out.x a.dat",
		sign + "DER", sign + "DER -stream", sign + "SMIME",
	} {
		t.Run(command, func(t *testing.T) {
			run := exec.Command("sh", "-c", command)
			run.Dir = t.TempDir()
			for name, data := range map[string][]byte{"0.bin": noise(70000), "a.dat": want} {
				if err := os.WriteFile(filepath.Join(run.Dir, name), data, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if output, err := run.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			archive, err := os.ReadFile(filepath.Join(run.Dir, "out.x"))
			if err != nil {
				t.Fatal(err)
			}
			walkMessage(mt.Message("s", "The password is not 1234 but S3cret.", named("file", archive))).wantOnly(t, want)
		})
	}
}
