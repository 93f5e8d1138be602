package workspace

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"pith/internal/base/glob"
	"pith/internal/testkit"
)

// Two readers scan at their own pace, one with forced files and one without.
// What each has been told must add up to what a fresh sweep lists.
func TestReadersOfOneWatcherEachSeeEveryChange(t *testing.T) {
	root := testkit.Tree(t, map[string]string{".gitignore": "out/\n*.log\n", "src/a": "", "out/a": ""})
	files := open(t, root)
	var forced []glob.Pattern
	for _, target := range []string{"out/**", "x.log", ".env"} {
		pattern, err := glob.Compile(target)
		if err != nil {
			t.Fatal(err)
		}
		forced = append(forced, pattern)
	}
	scanners, told := []*Scanner{files.NewScanner(true), files.NewScanner(true)}, []map[string]Stamp{{}, {}}
	defer scanners[0].Close()
	defer scanners[1].Close()
	apply := func(known map[string]Stamp) func(Changes, error) {
		return func(changes Changes, err error) {
			if err != nil {
				t.Fatal(err)
			}
			if changes.Complete {
				clear(known)
			}
			for _, entry := range changes.Entries {
				known[entry.Path] = entry.Stamp
			}
			for _, path := range changes.Removed {
				delete(known, path)
			}
		}
	}
	names := strings.Fields("a b x.log .env src/a src/b src/new/a out/a out/b")
	random := rand.New(rand.NewPCG(1, 0))
	for step := range 600 {
		name, want := names[random.IntN(len(names))], map[string]Stamp{}
		reader := 0
		switch random.IntN(7) {
		case 0, 1:
			testkit.Write(t, root, name, fmt.Sprint(step))
			continue
		case 2:
			_ = os.Remove(files.Abs(name))
			continue
		case 3:
			_ = os.RemoveAll(files.Abs("src/new"))
			continue
		case 4, 5:
			now := forced[:step/50%(len(forced)+1)]
			apply(told[0])(scanners[0].Scan(t.Context(), now))
			apply(want)(files.NewScanner(false).Scan(t.Context(), now))
		default:
			reader = 1
			apply(told[1])(scanners[1].ScanUnforced(t.Context()))
			apply(want)(files.NewScanner(false).Scan(t.Context(), nil))
		}
		if !maps.Equal(told[reader], want) {
			t.Fatalf("step %d: reader %d knows\n%v\nwant\n%v", step, reader, told[reader], want)
		}
	}
}

func TestAWriteReachesAReaderWhateverBecameOfTheScanThatSawIt(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{t.Context(), cancelled} {
		root := testkit.Tree(t, map[string]string{"a": "1"})
		files := open(t, root)
		first, second := files.NewScanner(true), files.NewScanner(true)
		if _, err := first.Scan(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		testkit.Write(t, root, "a", "2")
		testkit.Write(t, root, "new/b", "") // calls for a sweep
		_, _ = second.ScanUnforced(ctx)
		second.Close()
		changes, err := first.Scan(t.Context(), nil)
		if first.Close(); err != nil || len(changes.Entries) != 2 || !changes.Entries[0].Written {
			t.Errorf("got %+v, %v", changes, err)
		}
	}
}
