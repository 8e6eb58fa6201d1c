package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"pdfverdict/features"
	"pdfverdict/milterd/internal/ocr/ocrtest"
	"pdfverdict/milterd/internal/scan"
)

const testMessageSize = 2 * residentBytes

func TestMain(m *testing.M) {
	ocrtest.StandIn()
	if len(os.Args) == 2 && os.Args[1] == Command {
		if err := serve(func(_ scan.Settings, hook ocrFunc) func(scan.Input) scan.Result {
			readPicture = hook
			return obey
		}); err != nil {
			os.Exit(2)
		}
		return
	}
	os.Exit(m.Run())
}

var (
	hoard       [][]byte
	scanned     int
	readPicture ocrFunc
)

// obey stands in for the scanner: it does what the input's name says, and
// answers with its process id and what happened.
func obey(input scan.Input) scan.Result {
	scanned++
	var outcome any
	switch input.Name {
	case "echo":
		outcome = string(input.Data)
	case "crash":
		panic("boom")
	case "crash when worn":
		if scanned > 1 {
			panic("worn")
		}
	case "spin":
		for scanned > 0 {
			hoard = nil
		}
	case "work":
		for began := ownCPU(); ownCPU()-began < 3*testQuickTime; {
			hoard = nil
		}
	case "picture":
		outcome = "no OCR"
		if readPicture != nil {
			outcome = fmt.Sprint(readPicture(ocrtest.Order(string(input.Data))))
		}
	case "false picture":
		return scan.Result{Unread: []string{fmt.Sprint(readPicture(&image.Gray{Stride: 9, Rect: image.Rect(0, 0, 9, 9)}))}}
	case "nap":
		time.Sleep(2 * testQuickTime)
	case "hang":
		time.Sleep(time.Hour)
	case "allocate":
		hoard = append(hoard, make([]byte, 4<<30))
	case "babble":
		os.Stdout.WriteString("\x03not gob")
	case "bad columns":
		return scan.Result{PDFs: []scan.PDF{{Columns: []float64{1}}}}
	case "peek":
		outcome = bytes.Contains(unsafe.Slice(&input.Data[0], testMessageSize), []byte("secret"))
	case "open":
		_, outcome = os.ReadFile("/etc/passwd")
	case "socket":
		_, outcome = net.Listen("tcp", "127.0.0.1:0")
	case "exec":
		outcome = exec.Command("/bin/true").Run()
	case "signal":
		outcome = syscall.Kill(int(input.Data[0]), 0)
	case "environment":
		outcome = os.Getenv("PGPASSWORD")
	case "threads":
		var blocked sync.WaitGroup
		for range 8 {
			blocked.Go(func() { _ = syscall.Nanosleep(&syscall.Timespec{Nsec: 5e7}, nil) })
		}
		blocked.Wait()
	}
	return scan.Result{Skipped: []string{strconv.Itoa(os.Getpid()), fmt.Sprint(outcome)}}
}

func newTestPool(t testing.TB, change func(*Settings)) *Pool {
	settings := Settings{Count: 1, Uses: 1 << 30, Memory: 384 << 20, MessageSize: testMessageSize, ScanTime: time.Minute, WaitTime: time.Minute}
	if change != nil {
		change(&settings)
	}
	pool := NewPool(settings)
	t.Cleanup(pool.Close)
	return pool
}

func order(t *testing.T, pool *Pool, name, data string) (pid int, outcome string) {
	t.Helper()
	result, err := pool.Scan(t.Context(), scan.Input{Name: name, Data: []byte(data)}, netip.Addr{})
	if err != nil || len(result.Skipped) != 2 {
		t.Fatalf("%s: %+v, %v", name, result, err)
	}
	pid, _ = strconv.Atoi(result.Skipped[0])
	return pid, result.Skipped[1]
}

func alive(pid int) bool { return syscall.Kill(pid, 0) == nil }

func TestChildrenAreReusedUpToTheirLimit(t *testing.T) {
	pool := newTestPool(t, func(s *Settings) { s.Uses = 2 })
	first, echo := order(t, pool, "echo", "hello")
	second, _ := order(t, pool, "threads", "")
	third, _ := order(t, pool, "echo", "")
	if echo != "hello" || first != second || second == third || alive(first) {
		t.Errorf("echo %q; children %d, %d, %d; first alive: %v", echo, first, second, third, alive(first))
	}
	pool.Close()
	if alive(third) {
		t.Error("a child outlived the pool")
	}
}

func TestWhatAnInputCausesIsUnreadAndTheNextIsServed(t *testing.T) {
	for name, want := range map[string]string{
		"crash": "boom", "spin": "limits.scan_time", "allocate": "workers.memory", "babble": "crashed", "bad columns": "malformed",
	} {
		t.Run(name, func(t *testing.T) {
			pool := newTestPool(t, func(s *Settings) { s.ScanTime = time.Second })
			before, _ := order(t, pool, "echo", "")
			result, err := pool.Scan(t.Context(), scan.Input{Name: name}, netip.Addr{})
			if err != nil || len(result.Unread) != 1 || !strings.Contains(result.Unread[0], want) {
				t.Errorf("got %+v, %v; want unread: %s", result, err, want)
			}
			if alive(before) {
				t.Error("the work did not stop")
			}
			order(t, pool, "echo", "")
		})
	}
}

func TestOurOwnTroubleIsNotBlamedOnTheInput(t *testing.T) {
	pool := newTestPool(t, func(s *Settings) { s.ScanTime = testQuickTime })
	losses := 0
	pool.OnLoss = func(error) { losses++ }
	order(t, pool, "nap", "") // slow by the clock only, as on a busy host
	pid, _ := order(t, pool, "crash when worn", "")
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	order(t, pool, "echo", "")
	if losses != 2 {
		t.Errorf("%d losses were reported, want 2", losses)
	}
}

func TestOverloadAndCancellationAreErrors(t *testing.T) {
	pool := newTestPool(t, func(s *Settings) { s.WaitTime = time.Millisecond })
	pid, _ := order(t, pool, "echo", "")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := pool.Scan(ctx, scan.Input{Name: "hang"}, netip.Addr{})
		ended <- err
	}()
	awaitLanes(t, pool, 1, 0)
	if _, err := pool.Scan(t.Context(), scan.Input{}, netip.Addr{}); err == nil || !strings.Contains(err.Error(), "busy") {
		t.Errorf("overload gave %v", err)
	}
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) || alive(pid) {
		t.Errorf("cancelling gave %v; child alive: %v", err, alive(pid))
	}
}

func TestAChildCannotSeeAnEarlierMessage(t *testing.T) {
	pool := newTestPool(t, nil)
	for _, size := range []int{100, testMessageSize} {
		if _, found := order(t, pool, "peek", strings.Repeat("secret", size/6)); found != "true" {
			t.Fatal("the child cannot see its own message")
		}
		if _, found := order(t, pool, "peek", "x"); found != "false" {
			t.Errorf("a message of %d bytes was left in shared memory", size)
		}
	}
}

func TestAChildHasNoFilesNetworkOrSecrets(t *testing.T) {
	t.Setenv("PGPASSWORD", "hunter2")
	pool := newTestPool(t, nil)
	lacking, err := pool.Warm()
	if err != nil || strings.Contains(fmt.Sprint(lacking), "seccomp") {
		t.Fatalf("lacking %v, %v", lacking, err)
	}
	for _, attempt := range []string{"open", "socket", "exec", "signal"} {
		if _, outcome := order(t, pool, attempt, "\x00"); !strings.Contains(outcome, "not permitted") {
			t.Errorf("%s: %s", attempt, outcome)
		}
	}
	if _, password := order(t, pool, "environment", ""); password != "" {
		t.Error("the child inherited our environment")
	}
}

func FuzzReplyIsSafeToUse(f *testing.F) {
	for _, columns := range []int{0, 3, len(features.Columns)} {
		var frame bytes.Buffer
		if err := newCodec(nil, &frame).send(scan.Result{PDFs: []scan.PDF{{Name: "a", Columns: make([]float64, columns)}}, Passwords: []string{"p"}}); err != nil {
			f.Fatal(err)
		}
		f.Add(frame.Bytes())
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		var result, again scan.Result
		if newCodec(bytes.NewReader(frame), io.Discard).receive(&result) != nil || checkResult(result) != nil {
			return
		}
		for _, pdf := range result.PDFs {
			if len(pdf.Columns) > 0 && len(features.WithoutActiveContent(pdf.Columns)) != len(features.Columns) {
				t.Errorf("%d columns were accepted", len(pdf.Columns))
			}
		}
		var pipe bytes.Buffer
		loop := newCodec(&pipe, &pipe)
		if err := errors.Join(loop.send(result), loop.receive(&again)); err != nil || len(again.PDFs) != len(result.PDFs) {
			t.Errorf("an accepted reply does not survive the codec: %v", err)
		}
	})
}

func BenchmarkHandOver(b *testing.B) {
	for _, size := range []int{100 << 10, 5 << 20} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			pool, input := newTestPool(b, nil), scan.Input{Data: make([]byte, size)}
			for b.Loop() {
				if _, err := pool.Scan(b.Context(), input, netip.Addr{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
