package editlog

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pith/internal/base/store"
)

func storedBytes(t *testing.T, l *Log) (size int) {
	must(0, l.Store.Read(t.Context(), func(tx *store.Tx) error {
		return tx.QueryRow("SELECT coalesce(sum(length(data)), 0) FROM ledger_versions").Scan(&size)
	}))
	return size
}

// noise is one line that does not compress.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return strings.ReplaceAll(string(data), "\n", " ")
}

func TestEditsAtBothEndsAndByOtherProgramsCostLittle(t *testing.T) {
	l, middle := newLedger(t, t.TempDir()), noise(200_000)
	version := func(n int) string { return fmt.Sprint(n, middle[:70_000], n*n, middle[70_000:], n) }
	for n := range 20 {
		must(l.Record(t.Context(), changing(version(2*n), version(2*n+1))))
	}
	if size := storedBytes(t, l); size > len(middle)*11/10 {
		t.Errorf("40 versions of %d bytes take %d", len(middle), size)
	}
}

func TestPruneDropsOldCopiesAndKeepsTheRestExact(t *testing.T) {
	ctx, l, filler := t.Context(), newLedger(t, t.TempDir()), noise(9000)
	must(l.Record(ctx, changing(filler, "0")))
	must(l.Record(ctx, changing("0", "1"+filler[:500])))
	must(l.Record(ctx, changing("1"+filler[:500], "2"+filler[:500])))
	underWay := must(l.Begin(ctx, changing("0", "pending")))
	cutoff, size := noon.Add(150*time.Second), storedBytes(t, l)

	planned := must(l.Prune(ctx, cutoff, true))
	if storedBytes(t, l) != size || !must(l.Choose(ctx, 1, "")).Files[0].Kept() {
		t.Error("a dry run pruned")
	}
	pruned := must(l.Prune(ctx, cutoff, false))
	if !slices.Equal(pruned.Entries, []int64{1, 2}) || pruned.Bytes != planned.Bytes || int(pruned.Bytes) != size-storedBytes(t, l) || pruned.Bytes < 8000 {
		t.Errorf("planned %+v, and pruned %+v", planned, pruned)
	}
	files := append(must(l.Choose(ctx, 3, "")).Files, underWay.Entry.Files...)
	must(0, l.LoadVersions(ctx, files))
	if string(files[0].Before.Data) != "1"+filler[:500] || must(l.Choose(ctx, 2, "")).Files[0].Kept() {
		t.Error("the wrong copies are left")
	}
}

func FuzzPack(f *testing.F) {
	f.Add([]byte(noise(300)), []byte("new"+noise(300)[40:]+noise(90)))
	f.Add([]byte{}, pack(nil, []byte("text")))
	f.Fuzz(func(t *testing.T, base, data []byte) {
		if got, err := unpack(base, pack(base, data)); err != nil || !bytes.Equal(got, data) {
			t.Errorf("got %q, %v", got, err)
		}
		_, _ = unpack(base, data) // damage is an error, and no panic
	})
}
