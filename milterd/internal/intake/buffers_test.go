package intake

import (
	"bytes"
	"testing"
	"time"
)

func newPool(t *testing.T) (pool *bufferPool, filled func(size int) *buffer) {
	pool = new(bufferPool)
	t.Cleanup(func() { pool.trim(0) })
	return pool, func(size int) *buffer {
		b := pool.get()
		space, err := b.grow(size)
		check(t, err)
		copy(space, bytes.Repeat([]byte("x"), size))
		return b
	}
}

func TestAReusedBufferHoldsNothingOfEarlierMessages(t *testing.T) {
	pool, filled := newPool(t)
	for _, size := range []int{100, 3 * minMapping, 1} {
		used := filled(size)
		pool.put(used)
		if reused := pool.get(); reused != used || bytes.Contains(reused.mapping, []byte("x")) {
			t.Fatalf("after a message of %d bytes, the buffer was not wiped and reused", size)
		}
		pool.put(used)
	}
}

func TestSpareBuffersAreBoundedAndExpire(t *testing.T) {
	pool, filled := newPool(t)
	for _, b := range []*buffer{filled(maxSpareBytes / 2), filled(maxSpareBytes / 2), filled(1)} {
		pool.put(b)
	}
	if pool.trim(time.Hour); len(pool.spares) != 2 {
		t.Errorf("%d buffers kept", len(pool.spares))
	}
	if pool.trim(0); len(pool.spares) != 0 || pool.spareBytes != 0 {
		t.Errorf("%d buffers with %d bytes kept after their time", len(pool.spares), pool.spareBytes)
	}
}

func TestSmallMessagesDoNotKeepALargeBufferAlive(t *testing.T) {
	pool, filled := newPool(t)
	large := filled(minMapping)
	pool.put(large)
	large.needed = time.Now().Add(-2 * time.Hour)
	pool.put(filled(100))
	if pool.trim(time.Hour); len(pool.spares) != 0 {
		t.Error("the large buffer is still kept")
	}
}

func TestAReusedBufferStillCountsAsSpare(t *testing.T) {
	pool, filled := newPool(t)
	pool.put(filled(maxSpareBytes))
	reused := filled(1)
	if pool.put(filled(1)); len(pool.spares) != 0 {
		t.Error("a buffer was kept while all the spare bytes were in use")
	}
	if pool.put(reused); len(pool.spares) != 1 || pool.spareBytes != maxSpareBytes {
		t.Errorf("%d buffers with %d bytes are kept", len(pool.spares), pool.spareBytes)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
