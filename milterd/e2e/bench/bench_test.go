//go:build bench

// Package bench measures the daemon beside a bare milter, rspamd, clamav-milter
// and SpamAssassin, on the same mail in the same run. Start with TestBench, which
// prints the tables; `make bench` runs it. For a quick comparison, add
// BENCH='-rivals rspamd -ocr=false -run TestBench/cpu'.
//
// A filter's CPU time and memory include those of every program that it starts,
// such as our tesseract and SpamAssassin's pdftotext. The column "tool" gives, as a
// share of the messages, the pictures that tesseract read and the PDFs from which
// pdftotext got words. A PDF of one page with an image and at most 25 words is
// in the row "one-page picture" and in no other.
package bench

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"text/tabwriter"
	"time"

	"pdfverdict/milterd/e2e/rig"
)

const ours = "pdfverdict"

var (
	pdfFolder    = flag.String("pdfs", "", "the `folder` of PDFs to mail")
	manualFolder = flag.String("manuals", "", "another `folder` for the row of 2 to 7 MB")
	perKind      = flag.Int("messages", 1000, "the most PDFs of each size; twice as many texts are sent")
	rivals       = flag.String("rivals", "bare,rspamd,clamav,spamassassin", "the filters to compare with")
	sampleSize   = flag.Int("sample", 50, "the most messages of each kind for clamav and spamassassin, which are slow")
	useOCR       = flag.Bool("ocr", true, "let pdfverdict run tesseract")
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestBench(t *testing.T) {
	kinds := loadMail(t)
	filters := []*filter{startFilter(t, ours)}
	for name := range strings.FieldsFuncSeq(*rivals, func(r rune) bool { return r == ',' }) {
		filters = append(filters, startFilter(t, name))
	}
	idle := map[*filter]int64{}
	for _, f := range filters {
		idle[f] = f.memory()
	}

	t.Run("cpu", func(t *testing.T) {
		table := newTable("mail", "messages", "filter", "CPU ms", "ours/theirs", "p50 ms", "p90 ms", "p99 ms", "tool")
		defer table.Flush()
		for _, k := range kinds {
			t.Run(k.name, func(t *testing.T) { compare(t, table, k, filters) })
		}
	})
	t.Run("memory", func(*testing.T) {
		table := newTable("filter", "start-up ms", "idle MB", "200 busy MB", "failed")
		defer table.Flush()
		all := shuffled(kinds, 1000)
		for _, f := range filters {
			mixed := all
			if f.slow {
				mixed = evenly(all, 200)
			}
			var failed int64
			busy := rig.Peak(f.memory, func() { failed = inParallel(200, mixed, f.judge) })
			fmt.Fprintf(table, "%s\t%.0f\t%d\t%d\t%d of %d\n", f.name, ms(f.startup), idle[f]/1e6, busy/1e6, failed, len(mixed))
		}
	})
	t.Run("postfix", func(t *testing.T) { measurePostfix(t, filters[0], kinds[:2]) })
}

// compare prints the rows for one kind of mail. The slow filters get only a sample
// of it, and ours is measured again on that sample.
func compare(t *testing.T, table *tabwriter.Writer, k kind, filters []*filter) {
	quick, slow := []*filter{filters[0]}, []*filter{filters[0]}
	for _, f := range filters[1:] {
		if f.slow && len(k.messages) > *sampleSize {
			slow = append(slow, f)
		} else {
			quick = append(quick, f)
		}
	}
	printCosts(table, k, quick, measure(t, k, quick))
	if len(slow) > 1 {
		k.messages = evenly(k.messages, *sampleSize)
		printCosts(table, k, slow, measure(t, k, slow))
	}
}

// cost is what a filter spent on a kind of mail.
type cost struct {
	cpu       time.Duration
	latencies []time.Duration
	toolRuns  int
}

// settleTime lets a filter finish what it does after its last reply, such as
// collecting garbage and writing its log, so that this is counted too.
const settleTime = 50 * time.Millisecond

// measure sends one message at a time. The filters take turns in short
// batches, so that a change in the machine's speed affects them all alike.
func measure(t *testing.T, k kind, filters []*filter) []cost {
	costs := make([]cost, len(filters))
	runsBefore := toolRuns(filters)
	for batch := range slices.Chunk(k.messages, 200) {
		for i, f := range filters {
			before := f.cpu()
			for _, message := range batch {
				began := time.Now()
				if err := f.judge(message); err != nil {
					t.Errorf("%s, %s: %v", f.name, k.name, err)
				}
				costs[i].latencies = append(costs[i].latencies, time.Since(began))
			}
			time.Sleep(settleTime)
			costs[i].cpu += f.cpu() - before
		}
	}
	for i, runs := range toolRuns(filters) {
		costs[i].toolRuns = runs - runsBefore[i]
	}
	return costs
}

func toolRuns(filters []*filter) []int {
	runs := make([]int, len(filters))
	for i, f := range filters {
		if f.toolRuns != nil {
			runs[i] = f.toolRuns()
		}
	}
	return runs
}

func printCosts(table *tabwriter.Writer, k kind, filters []*filter, costs []cost) {
	count := len(k.messages)
	if count == 0 {
		fmt.Fprintf(table, "%s\t0\t\t\t\t\t\t\t\n", k.name)
		return
	}
	for i, c := range costs {
		slices.Sort(c.latencies)
		tool := "-"
		if filters[i].toolRuns != nil {
			tool = fmt.Sprintf("%.1f%%", 100*float64(c.toolRuns)/float64(count))
		}
		percentile := func(p int) float64 { return ms(c.latencies[(count*p+99)/100-1]) }
		fmt.Fprintf(table, "%s\t%d\t%s\t%.3f\t%.3f\t%.2f\t%.2f\t%.2f\t%s\n", k.name, count, filters[i].name,
			ms(c.cpu)/float64(count), ms(costs[0].cpu)/ms(c.cpu), percentile(50), percentile(90), percentile(99), tool)
	}
}

// measurePostfix times mail from the first connection until it has left the queue.
func measurePostfix(t *testing.T, f *filter, kinds []kind) {
	servers := []*rig.Postfix{rig.StartPostfix(t, ""), rig.StartPostfix(t, "inet:"+f.address)}
	relay := func(postfix *rig.Postfix, messages [][]byte) time.Duration {
		postfix.Sink.DropBodies.Store(true)
		began := time.Now()
		failed := inParallel(10, messages, func(message []byte) error {
			if receipt := postfix.Send(rig.Mail{Data: message}); !receipt.Accepted() {
				return errors.New(receipt.Text)
			}
			return nil
		})
		if postfix.AwaitEmpty(); failed > 0 {
			t.Errorf("Postfix refused %d messages", failed)
		}
		return time.Since(began)
	}
	for _, postfix := range servers {
		relay(postfix, shuffled(kinds, 100)) // starts its processes
	}

	table := newTable("mail through Postfix", "per second alone", "with us", "kept")
	defer table.Flush()
	for _, k := range kinds {
		var took [2]time.Duration
		for batch := range slices.Chunk(k.messages, 500) {
			for i, postfix := range servers {
				took[i] += relay(postfix, batch)
			}
		}
		count := float64(len(k.messages))
		fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.0f%%\n", k.name, count/took[0].Seconds(), count/took[1].Seconds(), 100*ms(took[0])/ms(took[1]))
	}
}

// shuffled draws PDF mail of all sizes, in the shares that the folder has, and in the same order for every run.
func shuffled(kinds []kind, most int) (messages [][]byte) {
	for _, k := range kinds[1:] {
		messages = append(messages, k.messages...)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(messages), func(i, j int) { messages[i], messages[j] = messages[j], messages[i] })
	return messages[:min(len(messages), most)]
}

func inParallel(clients int, messages [][]byte, send func([]byte) error) (failed int64) {
	var next, failures atomic.Int64
	var senders sync.WaitGroup
	for range clients {
		senders.Go(func() {
			for i := next.Add(1); int(i) <= len(messages); i = next.Add(1) {
				if send(messages[i-1]) != nil {
					failures.Add(1)
				}
			}
		})
	}
	senders.Wait()
	return failures.Load()
}

func newTable(columns ...string) *tabwriter.Writer {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\n"+strings.Join(columns, "\t"))
	return table
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }
