package intake

import (
	"testing"
	"time"
)

func TestSpareRegionsAreBoundedAndExpire(t *testing.T) {
	m := new(bufferPool)
	for _, size := range []int{spareBytes / 2, spareBytes / 2, 1} {
		r := new(region)
		_, err := r.grow(size)
		check(t, err)
		m.returnRegion(r)
	}
	if m.trim(time.Hour); len(m.spares) != 2 {
		t.Errorf("%d regions kept", len(m.spares))
	}
	if m.trim(0); len(m.spares) != 0 {
		t.Errorf("%d regions kept after their time", len(m.spares))
	}
}

func TestAReusedRegionStillCountsAsSpare(t *testing.T) {
	m := new(bufferPool)
	defer m.trim(0)
	filled := func(size int) *region {
		r := m.takeRegion()
		_, err := r.grow(size)
		check(t, err)
		return r
	}
	m.returnRegion(filled(spareBytes))
	reused := filled(1)
	if m.returnRegion(filled(1)); len(m.spares) != 0 {
		t.Error("a region was kept while a full share was lent out")
	}
	if m.returnRegion(reused); len(m.spares) != 1 || m.kept != spareBytes {
		t.Errorf("%d regions with %d bytes are kept", len(m.spares), m.kept)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
