package hook

import (
	"fmt"
	"strings"
	"testing"
)

const samplePatch = "*** Begin Patch\r\n*** Add File: new one.md\r\n+*** Delete File: only text\r\n" +
	"*** Update File: a.go\n*** Move to: b.go\n@@\n-x\n+y\n*** Update File: c.go\n@@ func f\n a\n-b\n+c\n@@\n d\n+e\n*** Delete File: d.go\n*** End Patch"

func TestChangesOfPatch(t *testing.T) {
	const want = "[{new one.md created <nil> []} {a.go deleted <nil> []} {b.go moved <nil> [{x\n y\n}]} " +
		"{c.go modified <nil> [{a\nb\n a\nc\n} {d\n d\ne\n}]} {d.go deleted <nil> []}]"
	if got := fmt.Sprint(changesOfPatch(samplePatch)); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzChangesOfPatch(f *testing.F) {
	f.Add(samplePatch)
	f.Add("*** Move to: nowhere")
	f.Fuzz(func(t *testing.T, patch string) {
		for _, change := range changesOfPatch(patch) {
			if change.path == "" || change.kind == "" || !strings.Contains(patch, ": "+change.path) {
				t.Errorf("%q gave %v", patch, change)
			}
		}
	})
}
