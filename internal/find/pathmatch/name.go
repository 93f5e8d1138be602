package pathmatch

import (
	"math/bits"
	"strings"

	"pith/internal/base/text"
	"pith/internal/base/words"
)

// name is one segment of a path, in lower case.
type name struct {
	lower, stem, extension string
	// letters has a bit for each character, to rule most names out at once.
	letters uint64
}

func parseName(segment string) name {
	lower := strings.ToLower(segment)
	parsed := name{lower: lower, stem: lower}
	if dot := strings.LastIndexByte(lower, '.'); dot > 0 {
		parsed.stem, parsed.extension = lower[:dot], lower[dot+1:]
	}
	for i := range len(parsed.stem) {
		parsed.letters |= 1 << (parsed.stem[i] % 64)
	}
	return parsed
}

// compareNames prices the mistakes that turn actual into asked, and reports false
// if the two have nothing to do with each other.
func compareNames(asked, actual name) (scored, bool) {
	if asked.lower == actual.lower {
		return scored{}, true
	}
	price, related := compareStems(asked, actual)
	if related && asked.extension != actual.extension {
		price.add(wrongExtension, extensionCost(asked.extension, actual.extension))
	}
	// A typo at the dot moves the border between stem and extension.
	if len(asked.stem) != len(actual.stem) && asked.extension != actual.extension && oneSlipApart(asked.lower, actual.lower) {
		if whole := priceTypos(asked.lower, actual.lower, 1); !related || whole.cost < price.cost {
			return whole, true
		}
	}
	return price, related
}

func oneSlipApart(a, b string) bool {
	return len(a) > 2 && len(b) > 2 && a[0] == b[0] && max(len(a)-len(b), len(b)-len(a)) <= 1 && text.Distance(a, b) == 1
}

func compareStems(asked, actual name) (scored, bool) {
	a, b := asked.stem, actual.stem
	if a == b {
		return scored{}, true
	}
	shorter, longer := a, b
	if len(a) > len(b) {
		shorter, longer = b, a
	}
	allowed := min(1+len(longer)/6, mostTypos)
	if len(longer)-len(shorter) <= allowed && bits.OnesCount64(asked.letters^actual.letters) <= 2*allowed {
		if withoutSeparators(a) == withoutSeparators(b) {
			return scored{costSeparators, typo}, true
		}
		if distance := text.Distance(a, b); distance <= allowed && distance < len(longer) {
			price := priceTypos(a, b, distance)
			if distance > 1 && isOtherShortWord(a, b) {
				price.mistakes = partOfName
			}
			return price, true
		}
	}
	if len(shorter) >= 3 && 3*len(shorter) >= len(longer) && (strings.HasPrefix(longer, shorter) || strings.HasSuffix(longer, shorter)) {
		return scored{costPartOfName, partOfName}, true
	}
	return scored{}, false
}

// isOtherShortWord reports two names that differ in just one word, which is too
// short to hold several typos: test_ctx and test_cli.
func isOtherShortWord(a, b string) bool {
	const shortWord = 4
	isSeparator := func(r rune) bool { return strings.ContainsRune("-_. ", r) }
	first, second := strings.FieldsFunc(a, isSeparator), strings.FieldsFunc(b, isSeparator)
	if len(first) != len(second) {
		return false
	}
	differing := 0
	for i := range first {
		if first[i] != second[i] {
			differing += max(len(first[i]), len(second[i]), shortWord)
		}
	}
	return differing == shortWord
}

// priceTypos charges more in a short name, which one mistake turns into another
// word, and for a stray character, which is one of many that could have come.
func priceTypos(asked, actual string, distance int) scored {
	cost := float64(distance) * (costTypo + costTypoInShortName/float64(max(len(asked), len(actual))))
	switch {
	case len(asked) < len(actual) || byteSum(asked) == byteSum(actual):
		return scored{cost, typo}
	case withoutDigits(asked) == withoutDigits(actual):
		return scored{cost + costOtherNumber, otherNumber}
	default:
		return scored{cost + costStrayCharacter, typo}
	}
}

// byteSum is the same for two names whose letters are only out of order.
func byteSum(s string) (sum int) {
	for i := range len(s) {
		sum += int(s[i])
	}
	return sum
}

func withoutSeparators(s string) string { return without(s, "-_ ") }
func withoutDigits(s string) string     { return without(s, "0123456789") }

func without(s, characters string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(characters, r) {
			return -1
		}
		return r
	}, s)
}

// kindredExtensions are the ones that get mistaken for each other.
var kindredExtensions = []string{
	"js jsx mjs cjs ts tsx mts cts vue svelte astro", "c cc cpp cxx h hh hpp", "yml yaml json toml jsonc",
	"md mdx markdown rst txt", "py pyi pyx", "css scss sass less", "htm html", "java kt kts scala", "sh bash zsh",
}

func extensionCost(asked, actual string) float64 {
	if asked == "" || actual != "" && text.Distance(asked, actual) == 1 && len(asked)+len(actual) > 2 {
		return costKindredExtension
	}
	for _, family := range kindredExtensions {
		if words.Among(asked, family) && words.Among(actual, family) {
			return costKindredExtension
		}
	}
	return costOtherExtension
}

// isGeneric reports a name that any folder might hold, so that finding it in
// one folder says little about another.
func isGeneric(stem string) bool {
	switch stem {
	case "index", "main", "mod", "lib", "__init__", "readme", "doc", "package", "makefile", "page", "route":
		return true
	}
	return false
}
