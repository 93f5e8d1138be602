package pathmatch

import (
	"slices"
	"strings"
)

// alignment is how the folders that were asked for fit those of a real path.
type alignment struct {
	scored
	shared int
	// excused is the part of the cost that is no reason for doubt: another
	// machine's prefix, or a start left off, only ranks rivals.
	excused float64
}

const unpaired = -1

func alignFolders(wanted query, spelling string) alignment {
	segments := strings.Split(spelling, "/")
	actual := make([]name, len(segments)-1)
	for i := range actual {
		actual[i] = parseName(segments[i])
	}
	var fit alignment
	partners, taken := fit.pair(wanted.folders, actual)
	fit.priceMissing(taken)
	fit.priceExtra(partners, wanted.absolute, len(actual) == 0 || taken[0])
	order := slices.DeleteFunc(partners, func(partner int) bool { return partner == unpaired })
	if !slices.IsSorted(order) {
		fit.add(swappedFolders, costSwappedFolders)
	}
	// The end of a path is a usual way to name it, the more so with a folder.
	if fit.shared = len(order); fit.shared == len(wanted.folders) && len(actual) > 0 && !taken[0] && !wanted.absolute {
		fit.excused += costMissingFolder / 2 * float64(1+min(fit.shared, 1))
	}
	return fit
}

// pair gives each asked folder a real one: equal names first, then near ones.
// It works from the end, where an asked path is most often right.
func (fit *alignment) pair(asked, actual []name) (partners []int, taken []bool) {
	partners, taken = slices.Repeat([]int{unpaired}, len(asked)), make([]bool, len(actual))
	for _, limit := range []float64{0, costMissingFolder + costExtraFolder} {
		for i := len(asked) - 1; i >= 0; i-- {
			for j := len(actual) - 1; j >= 0 && partners[i] == unpaired; j-- {
				if taken[j] || limit == 0 && asked[i].lower != actual[j].lower {
					continue
				}
				if price, related := compareNames(asked[i], actual[j]); related && price.cost <= limit {
					partners[i], taken[j] = j, true
					fit.add(price.mistakes, price.cost)
				}
			}
		}
	}
	return partners, taken
}

func (fit *alignment) priceMissing(taken []bool) {
	leading := true
	for j, isTaken := range taken {
		switch {
		case isTaken:
			leading = false
		case j == 0 || taken[j-1]:
			fit.add(missingFolder, costMissingFolder)
		case leading:
			fit.add(missingFolder, costFurtherLeading)
			fit.excused += costFurtherLeading
		default:
			fit.add(missingFolder, costFurtherMissing)
		}
	}
}

// priceExtra charges for asked folders without a partner. Those before a whole
// real path are a prefix from somewhere else, however many they are.
func (fit *alignment) priceExtra(partners []int, absolute, reachesRoot bool) {
	leading := true
	for i, partner := range partners {
		switch {
		case partner != unpaired:
			leading = false
		case leading && reachesRoot && (absolute || i > 0 && slices.Max(partners) != unpaired):
			fit.add(foreignPrefix, costExtraFolder)
			fit.excused += costExtraFolder
		default:
			fit.add(extraFolder, costExtraFolder)
		}
	}
}
