package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// referenceScores are shares of lines, outside the file that defines the symbol.
type referenceScores struct {
	recall           float64 // of the true lines, those listed
	certainRecall    float64 // of the true lines, those listed as certain
	precision        float64 // of the listed lines, those that are true
	certainPrecision float64 // of the lines listed as certain, those that are true
}

// Each line of "references" is a file, a symbol that it defines, and the
// PATH:LINE,LINE of the symbol's uses in other files.
func TestReferenceFloors(t *testing.T) {
	eachRelease(t, "references", func(t *testing.T, r release, user *sandbox, lines []string) {
		var labelled, listed, listedAndTrue, certain, certainAndTrue float64
		for _, line := range lines {
			fields := strings.Fields(line)
			file, symbol, truth := fields[0], fields[1], expandLines(fields[2:])
			found := user.references(file, symbol)
			labelled += float64(len(truth))
			listed += float64(len(found))
			for _, place := range truth {
				if _, isListed := found[place]; isListed {
					listedAndTrue++
				} else {
					t.Logf("missed: %s at %s", symbol, place)
				}
			}
			for place, isCertain := range found {
				if !isCertain {
					continue
				}
				if certain++; slices.Contains(truth, place) {
					certainAndTrue++
				} else {
					t.Logf("certain, but not labelled: %s at %s", symbol, place)
				}
			}
		}
		wantAtLeast(t, "recall", listedAndTrue/labelled, r.references.recall)
		wantAtLeast(t, "recall of certain lines", certainAndTrue/labelled, r.references.certainRecall)
		wantAtLeast(t, "precision", listedAndTrue/listed, r.references.precision)
		wantAtLeast(t, "precision of certain lines", certainAndTrue/certain, r.references.certainPrecision)
	})
}

// expandLines turns a.go:1,2 into a.go:1 and a.go:2.
func expandLines(files []string) (places []string) {
	for _, file := range files {
		path, numbers, _ := strings.Cut(file, ":")
		for number := range strings.SplitSeq(numbers, ",") {
			places = append(places, path+":"+number)
		}
	}
	return places
}

// references maps each PATH:LINE that impact lists in other files to whether it is certain.
func (s *sandbox) references(file, symbol string) map[string]bool {
	var report struct {
		Files, Tests []struct {
			Path       string
			References []struct {
				Line    int
				Certain bool
			}
		}
	}
	s.json(&report, "impact", "/"+symbol, "--file-path", file)
	found := map[string]bool{}
	for _, other := range slices.Concat(report.Files, report.Tests) {
		for _, reference := range other.References {
			if place := fmt.Sprintf("%s:%d", other.Path, reference.Line); other.Path != file {
				found[place] = found[place] || reference.Certain
			}
		}
	}
	return found
}
