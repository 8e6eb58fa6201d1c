package ocr_test

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/ocr/ocrtest"
)

func TestMain(m *testing.M) {
	ocrtest.StandIn()
	os.Exit(m.Run())
}

// reader is an ocr.Reader that keeps its outcomes.
type reader struct {
	ocr.Reader
	outcomes []ocr.Outcome
}

func newReader(t *testing.T) *reader {
	settings, r := ocrtest.Settings(t), &reader{}
	r.Settings, r.Observe = &settings, func(outcome ocr.Outcome) { r.outcomes = append(r.outcomes, outcome) }
	return r
}

func (r *reader) order(t *testing.T, order string) string {
	t.Helper()
	text, err := r.Read(t.Context(), ocrtest.Order(order))
	if err != nil {
		t.Fatalf("%s: %v", order, err)
	}
	return text
}

func (r *reader) wantBlame(t *testing.T, picture *image.Gray, reason string) {
	t.Helper()
	_, err := r.Read(t.Context(), picture)
	if _, ofPicture := errors.AsType[*ocr.PictureError](err); !ofPicture || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %#v, want the picture's fault: %s", err, reason)
	}
}

func (r *reader) wantOutcomes(t *testing.T, want ...ocr.Outcome) {
	t.Helper()
	if !slices.Equal(r.outcomes, want) {
		t.Errorf("outcomes %v, want %v", r.outcomes, want)
	}
}

func TestEachPictureIsReadOnceUpToTheLimit(t *testing.T) {
	r := newReader(t)
	r.Settings.Pictures = 2
	for _, words := range []string{"one", "two", "one"} {
		if text := r.order(t, words); text != words {
			t.Errorf("read %q, want %q", text, words)
		}
	}
	r.wantBlame(t, ocrtest.Order("three"), "ocr.pictures")
	part := ocrtest.Order("a two").SubImage(image.Rect(0, 2, 8, 5)).(*image.Gray)
	if text, err := r.Read(t.Context(), part); text != "two" {
		t.Errorf("the same pixels in a part of a picture: %q, %v", text, err)
	}
	r.wantOutcomes(t, ocr.Read, ocr.Read, ocr.Refused)
}

func TestAFailureOnOnePictureIsThatPicturesFault(t *testing.T) {
	for order, reason := range map[string]string{"crash": "exit status 1", "allocate": "tesseract failed", "babble": "wrote more than"} {
		r := newReader(t)
		r.wantBlame(t, ocrtest.Order(order), reason)
		r.order(t, "next")
		r.wantOutcomes(t, ocr.Failed, ocr.Read)
	}
}

func TestAnOverrunUsesUpTheTimeOfTheMessage(t *testing.T) {
	r := newReader(t)
	r.Settings.Time = time.Second
	r.wantBlame(t, ocrtest.Order("spin"), "ocr.time")
	r.wantBlame(t, ocrtest.Order("next"), "ocr.time")
	r.wantOutcomes(t, ocr.Overran, ocr.Refused)
}

func TestImpossibleSizesAreRefused(t *testing.T) {
	r := newReader(t)
	r.Settings.Program = "/nonexistent"
	for _, picture := range []*image.Gray{
		{},
		{Rect: image.Rect(0, 0, 1<<32, 1<<32)},
		{Rect: image.Rectangle{Max: image.Pt(-2, -2)}},
		image.NewGray(image.Rect(0, 0, 5000, 5000)),
		image.NewGray(image.Rect(0, 0, 40_000, 1)),
		{Rect: image.Rect(0, 0, 2, 2), Stride: 2, Pix: make([]byte, 3)},
		{Rect: image.Rect(0, 0, 2, 2), Stride: -2, Pix: make([]byte, 4)},
		{Rect: image.Rect(0, 0, 2, 5), Stride: 1 << 62, Pix: make([]byte, 4)},
	} {
		r.wantBlame(t, picture, "pixels")
	}
}

func TestOurOwnTroubleIsNotBlamedOnThePicture(t *testing.T) {
	vanished, cancelled := newReader(t), newReader(t)
	vanished.Settings.Program = filepath.Join(t.TempDir(), "tesseract")
	if _, err := vanished.Read(t.Context(), ocrtest.Order("words")); err == nil || !strings.Contains(err.Error(), "no such file") {
		t.Errorf("without the program: %v", err)
	}
	vanished.wantOutcomes(t, ocr.Trouble)

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := cancelled.Read(ctx, ocrtest.Order("hang")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("past the deadline: %v", err)
	}
	cancelled.wantOutcomes(t, ocr.Trouble)
}

func TestTheProgramHasNoFilesNetworkProcessesOrSecrets(t *testing.T) {
	t.Setenv("PGPASSWORD", "hunter2")
	r, secret := newReader(t), filepath.Join(t.TempDir(), "secret")
	r.Settings.Languages = []string{"deu"}
	lacking, err := r.Settings.Check(t.Context())
	if err := errors.Join(err, os.WriteFile(secret, []byte("hunter2"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, attempt := range []string{"write " + secret, "socket", "fork", "signal"} {
		if outcome := r.order(t, attempt); !strings.Contains(outcome, "not permitted") {
			t.Errorf("%s: %s", attempt, outcome)
		}
	}
	hasLandlock := !strings.Contains(strings.Join(lacking, " "), "Landlock")
	if outcome := r.order(t, "read "+secret); strings.Contains(outcome, "permission denied") != hasLandlock {
		t.Errorf("reading a file gave %s, and the sandbox lacks %v", outcome, lacking)
	}
	if got := r.order(t, "invocation"); !strings.HasPrefix(got, "[OMP_THREAD_LIMIT=1] [stdin stdout -l eng+deu ") {
		t.Errorf("it was started with %s", got)
	}
}
