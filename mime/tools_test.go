//go:build corpus

package mime_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

var nests = flag.Int("nests", 25, "how many pairs of archivers are nested")

// commands puts each option in the place of the question mark. A command packs
// 0.bin and a.dat into the files out.*.
func commands(template string, options ...string) (all []string) {
	for _, option := range options {
		all = append(all, strings.ReplaceAll(template, "?", option))
	}
	return all
}

const sign = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=a -keyout k -out c && " +
	"openssl cms -sign -binary -nodetach -signer c -inkey k -in a.dat -out out.x -outform ?"

var unpacked = slices.Concat(
	commands("7z a -t7z ? out.x 0.bin a.dat", "", "-mx0", "-mx9", "-ms=off", "-mhc=off", "-md=1536m", "-m0=lzma", "-m0=ppmd", "-m0=bzip2", "-m0=deflate",
		"-mf=BCJ", "-mf=BCJ2", "-mf=ARM", "-mf=ARM64", "-mf=PPC", "-mf=SPARC", "-mf=Delta:4", "-mtc -mta", "-v20k", "-mx0 -v20k",
		"-pS3cret", "-pS3cret -mx0", "-pS3cret -m0=ppmd", "-pS3cret -mhe", "-pS3cret -ms=off -m0=lzma", "-pS3cret -mhe -mf=BCJ2 -v20k"),
	commands("7z a -tzip ? out.x 0.bin a.dat", "", "-mm=lzma", "-mm=lzma:eos", "-mm=bzip2", "-mm=xz", "-v20k", "-pS3cret", "-pS3cret -mem=aes128",
		"-pS3cret -mem=aes192 -mm=lzma", "-pS3cret -mem=aes256 -mx0"),
	commands("7z a -t? out.x a.dat", "gzip", "bzip2", "xz", "xz -mf=BCJ", "xz -mf=Delta:2", "xz -mcrc=32", "tar", "tar -mm=pax"),
	commands("zip ? out.zip 0.bin a.dat", "-0", "-9", "-Z bzip2", "-fz", "-fd", "-X -k", "-s 64k", "-0 -s 64k", "-P S3cret", "-0 -P S3cret", "-fd -P S3cret"),
	commands("zip ? - - <a.dat | cat >out.x", "", "-0", "-fz-"),
	commands("tar ? -cf out.x 0.bin a.dat", "-z", "-j", "-J", "--zstd", "--lzma", "-I lz4", "-I 'lz4 -l'", "-b1", "-V label", "-g snapshot", "-S", "-S -H pax",
		"-H v7", "-H oldgnu", "-H ustar", "-H pax", "--xattrs --acls", "--transform 's/^/"+strings.Repeat("long", 40)+"/'"),
	commands("tar c 0.bin a.dat | xz ? >out.x", "-0", "-9e", "-Cnone", "-Ccrc32", "-Csha256", "-T2 --block-size=20000", "-Flzma", "-Flzma --lzma1=lc=0,pb=0",
		"--x86 --lzma2", "--powerpc --lzma2", "--ia64 --lzma2", "--arm --lzma2", "--armthumb --lzma2", "--sparc --lzma2", "--delta=dist=256 --x86 --lzma2", "--lzma2=dict=128MiB"),
	commands("tar c 0.bin a.dat | ? >out.x", "zstd --fast", "zstd -19", "zstd --long", "zstd --no-check", "zstd --rsyncable", "zstd --format=gzip", "zstd --format=xz",
		"zstd --format=lzma", "zstd --format=lz4", "pzstd", "gzip --rsyncable"),
	commands("(? </dev/null; tar c 0.bin a.dat | split -b 30000 --filter=?) >out.x", "gzip", "bzip2", "xz", "zstd", "lz4"),
	commands("genisoimage -quiet ? -o out.x 0.bin a.dat", "", "-J -R"),
	commands(sign, "DER", "DER -stream", "PEM", "SMIME"),
	[]string{"ar r out.x 0.bin a.dat", "(tar c 0.bin; tar c a.dat) >out.x"},
)

var refused = slices.Concat(
	commands("7z a -t7z ? out.x 0.bin a.dat", "-m0=deflate64", "-mf=IA64", "-mf=ARMT", "-mf=Swap2", "-mf=Swap4", "-pS3cret -m0=deflate64", "-pS3cret -mhe -mf=ARMT"),
	commands("7z a ? out.x a.dat", "-tzip -mm=deflate64", "-tzip -mm=ppmd", "-tzip -mm=ppmd -pS3cret", "-tzip -mm=deflate64 -pS3cret -mem=aes256", "-twim"),
	commands("tar ? -cf out.x 0.bin a.dat", "-Z", "--lzip", "--lzop", "-I 'xz --arm64 --lzma2'", "-I 'zstd --long=31'", "-I 'zstd -D a.dat'", "-I 'xz --lzma2=dict=256MiB,mf=hc3'"),
	[]string{"tar -M -L 100 -c -f out.a -f out.b -f out.c 0.bin a.dat"},
)

// pack returns the files that a command makes of data.
func pack(t *testing.T, command string, data []byte) (files []mt.File) {
	t.Helper()
	run := exec.Command("sh", "-c", command)
	run.Dir = t.TempDir()
	writeFiles(t, run.Dir, map[string][]byte{"0.bin": noise(70000), "a.dat": data})
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", command, err, output)
	}
	paths, _ := filepath.Glob(filepath.Join(run.Dir, "out.*"))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, named(filepath.Base(path), content))
	}
	return files
}

// walkPacked has the default limits, which the larger dictionaries need.
func walkPacked(files []mt.File) *outcome {
	o, limits := &outcome{budget: budget{256 << 20}}, testLimits
	limits.Unpacked = 1 << 30
	mime.NewWalker(limits).Message(mt.Message("s", "The password is not 1234 but S3cret.", files...), &o.budget, o.visitor())
	return o
}

var packable = pdfWith(slices.Concat(noise(120000)[70000:], make([]byte, 90000)))

func TestRealArchiversAreUnpacked(t *testing.T) {
	for _, command := range unpacked {
		t.Run(command, func(t *testing.T) { walkPacked(pack(t, command, packable)).wantOnly(t, packable) })
	}
}

func TestOtherMethodsAreUnscanned(t *testing.T) {
	for _, command := range refused {
		t.Run(command, func(t *testing.T) {
			if got := walkPacked(pack(t, command, packable)); !got.isUnscanned() {
				t.Errorf("%d PDFs; locked %q, skipped %q", len(got.pdfs), got.locked, got.skipped)
			}
		})
	}
}

// bzip2 can undo only whole blocks, so a cut inside one leaves the recipient nothing of it.
func TestCutBzip2GivesWhatTheArchiversGet(t *testing.T) {
	whole := pack(t, "bzip2 <a.dat >out.x", packable)[0].Data
	for _, missing := range []int{1, 10, 11, 12, len(whole) / 2} {
		cut := whole[:len(whole)-missing]
		given := pack(t, "(bzip2 -dc a.dat; 7z e -so a.dat; true) >out.x", cut)[0].Data
		if got := walkPacked([]mt.File{named("a.pdf.bz2", cut)}); len(given) > 0 {
			got.wantOnly(t, packable)
		} else {
			got.wantOnly(t)
			wantMention(t, got.skipped, "ends early")
		}
	}
}

func TestCutStreamsGiveWhatTheirToolsGet(t *testing.T) {
	// Noise is stored, and text compressed.
	text := mt.Base64(noise(400000))
	for _, data := range [][]byte{pdfWith(noise(300000)), pdfWith(text), pdfWith(slices.Concat(text[:140000], noise(700000)[400000:]))} {
		for _, tool := range []string{"zstd", "zstd --no-check", "lz4", "lz4 -B4 -BD", "lz4 -B4 -BX", "lzma"} {
			whole := pack(t, tool+" <a.dat >out.x", data)[0].Data
			for _, missing := range []int{1, 13, 999, len(whole) / 3, len(whole) - 999} {
				cut := whole[:len(whole)-missing]
				given := pack(t, "("+tool+" -dc <a.dat; true) >out.x", cut)[0].Data
				got := walkPacked([]mt.File{named("a", cut)})
				var read []byte
				if len(got.pdfs) > 0 {
					read = got.pdfs[0].Data
				}
				if tool == "lzma" {
					given = given[:len(given)-1] // see lzmaReader
				}
				if len(read) < len(given) || !bytes.HasPrefix(data, read) || got.isUnscanned() {
					t.Errorf("%s less %d bytes: read %d of %d; unread %q", tool, missing, len(read), len(given), got.unread)
				}
			}
		}
	}
}

func TestNestedArchiversHideNothing(t *testing.T) {
	r, all := rand.New(rand.NewPCG(*seed, 0)), slices.Concat(unpacked, refused)
	for range *nests {
		inner, outer := pick(r, all...), pick(r, all...)
		t.Run(inner+" in "+outer, func(t *testing.T) {
			if got := walkPacked(pack(t, outer, mt.Tar(pack(t, inner, packable)...))); !got.isUnscanned() {
				got.wantAmong(t, packable)
			}
		})
	}
}
