// Package ocrtest lets a test binary stand in for tesseract, in the real sandbox.
package ocrtest

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"pdfverdict/milterd/internal/ocr"
)

// StandIn does not return if this process was started as the launcher or as
// tesseract. Call it from TestMain.
func StandIn() {
	switch {
	case len(os.Args) > 1 && os.Args[1] == ocr.Command:
		fmt.Fprintln(os.Stderr, ocr.Launch(os.Args[2:]))
		os.Exit(2)
	case len(os.Args) > 1 && os.Args[1] == "stdin":
		fmt.Println(obey(readOrder()))
		os.Exit(0)
	}
}

// Settings have the test binary as their program.
func Settings(t testing.TB) ocr.Settings {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return ocr.Settings{Program: program, Time: time.Minute, Pictures: 100}
}

// Order returns a picture that tells the stand-in what to do. Each pixel is one
// bit of the order, black or white, so that it survives ocr.Prepare.
func Order(order string) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, 8, len(order)))
	for i := range picture.Pix {
		picture.Pix[i] = 255 * (order[i/8] >> (i % 8) & 1)
	}
	return picture
}

func readOrder() string {
	picture, err := png.Decode(os.Stdin)
	if err != nil {
		panic(err)
	}
	pixels, width, height := picture.(*image.Gray).Pix, picture.Bounds().Dx(), picture.Bounds().Dy()
	scale := width / 8
	if scale > 2 {
		return "Open the document" // what the sample of package ocr says
	}
	order := make([]byte, height/scale)
	for i := range 8 * len(order) {
		order[i/8] |= pixels[i/8*scale*width+i%8*scale] >> 7 << (i % 8)
	}
	return string(order)
}

// obey answers an order that it does not know with the order itself.
func obey(order string) (outcome any) {
	switch verb, path, _ := strings.Cut(order, " "); verb {
	case "crash":
		os.Exit(1)
	case "spin":
		// Go ignores SIGXCPU, which ends tesseract. An action of all zeros is the default one.
		var action [4]uint64
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGXCPU), uintptr(unsafe.Pointer(&action)), 0, 8, 0, 0)
		for {
			runtime.Gosched()
		}
	case "hang":
		time.Sleep(time.Hour)
	case "allocate":
		return len(bytes.Repeat([]byte{1}, 1<<30))
	case "babble":
		return strings.Repeat("word ", 1<<20)
	case "read":
		_, outcome = os.ReadFile(path)
	case "write":
		return os.WriteFile(path, nil, 0o600)
	case "socket":
		_, outcome = net.Listen("tcp", "127.0.0.1:0")
	case "fork":
		_, outcome = syscall.ForkExec(os.Args[0], []string{"-test.list=none"}, nil)
	case "signal":
		return syscall.Kill(os.Getpid(), 0)
	case "invocation":
		return fmt.Sprint(os.Environ(), os.Args[1:])
	default:
		return order
	}
	return outcome
}
