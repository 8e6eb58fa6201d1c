//go:build e2e

package e2e

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
)

// kind is a sort of mail and the verdict that it must get.
type kind struct {
	verdict string
	message []byte
}

func (k kind) held() bool { return k.verdict != "none" && k.verdict != "clean" }

func everydayMail() []kind {
	return []kind{
		{"none", textMail(forgeries...).Data},
		{"clean", cleanMail(forgeries...).Data},
		{"malicious", maliciousMail(forgeries...).Data},
		{"clean", pdfMail(withScan(pdftest.New(), 200_000).Bytes()).Data},
	}
}

// traffic keeps an MTA busy, and accounts for every message.
type traffic struct {
	t        *testing.T
	mta      *rig.MTA
	accepted atomic.Int64
	refused  atomic.Int64
	stopping atomic.Bool
	clients  sync.WaitGroup

	mu   sync.Mutex
	sent []sentMail
}

type sentMail struct {
	kind
	id      string
	receipt rig.Receipt
}

func startTraffic(t *testing.T, mta *rig.MTA, kinds []kind) *traffic {
	tr := &traffic{t: t, mta: mta}
	mta.Sink.DropBodies.Store(true)
	var turn atomic.Int64
	for range 6 {
		tr.clients.Go(func() {
			for !tr.stopping.Load() {
				tr.send(kinds[int(turn.Add(1))%len(kinds)])
			}
		})
	}
	t.Cleanup(tr.stop)
	return tr
}

func (tr *traffic) send(k kind) {
	mail := rig.NewMail(k.message)
	receipt := tr.mta.Send(mail)
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.sent = append(tr.sent, sentMail{k, mail.ID, receipt})
	if receipt.Accepted() {
		tr.accepted.Add(1)
	} else {
		tr.refused.Add(1)
	}
}

func (tr *traffic) awaitAccepted(more int64) { tr.await("accepted mail", &tr.accepted, more) }
func (tr *traffic) awaitRefused(more int64)  { tr.await("refused mail", &tr.refused, more) }

func (tr *traffic) await(what string, count *atomic.Int64, more int64) {
	tr.t.Helper()
	goal := count.Load() + more
	rig.Eventually(tr.t, what, func() bool { return count.Load() >= goal })
}

func (tr *traffic) stop() {
	tr.stopping.Store(true)
	tr.clients.Wait()
}

// audit ends the traffic. Each message must have been deferred, or else be in
// exactly one place: the one that its verdict calls for.
func (tr *traffic) audit() (deferred int64) {
	t := tr.t
	t.Helper()
	tr.stop()
	tr.mta.AwaitEmpty()
	var delivered int
	var held []string
	for _, mail := range tr.sent {
		deliveries, want := tr.mta.Sink.Of(mail.id), 0
		switch {
		case !mail.receipt.Accepted():
			if mail.receipt.Code/100 != 4 {
				t.Errorf("%s got %+v", mail.id, mail.receipt)
			}
		case mail.held():
			held = append(held, mail.receipt.QueueID)
		default:
			want = 1
		}
		if delivered += want; len(deliveries) != want {
			t.Fatalf("%s, which is %s and got %+v, was delivered %d times", mail.id, mail.verdict, mail.receipt, len(deliveries))
		}
		for _, delivery := range deliveries {
			wantVerdict(t, delivery, mail.verdict)
		}
	}
	inQueue := tr.mta.Held()
	slices.Sort(held)
	if slices.Sort(inQueue); !slices.Equal(held, inQueue) || tr.mta.Sink.Count() != delivered {
		t.Errorf("%d held and %d delivered; want %d and %d", len(inQueue), tr.mta.Sink.Count(), len(held), delivered)
	}
	t.Logf("%d sent: %d delivered, %d held, %d deferred", len(tr.sent), delivered, len(held), tr.refused.Load())
	return tr.refused.Load()
}

// auditUndisturbed is audit for a fault that no sender should notice.
func (tr *traffic) auditUndisturbed() {
	tr.t.Helper()
	if deferred := tr.audit(); deferred > 0 {
		tr.t.Errorf("%d messages were deferred", deferred)
	}
}
