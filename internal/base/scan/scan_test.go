package scan

import (
	"bytes"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func checkClasses(t *testing.T, text []byte) {
	t.Helper()
	want := make([]Block, len(text)/BlockSize+1)
	for i, b := range text {
		block, bit := &want[i/BlockSize], uint64(1)<<(i%BlockSize)
		if IsWordByte(b) {
			block.Word |= bit
		}
		if b >= 'a' && b <= 'z' {
			block.Lower |= bit
		}
		if b >= 'A' && b <= 'Z' {
			block.Upper |= bit
		}
	}
	portable := make([]Block, len(want))
	classifyPortable(portable, append(slices.Clone(text), make([]byte, BlockSize)...))
	if got := Classify(nil, text); !slices.Equal(got, want) || !slices.Equal(portable, want) {
		t.Fatalf("%q: got %x, portable %x, want %x", text, got, portable, want)
	}
}

func lowerASCII(text []byte) []byte {
	lowered := slices.Clone(text)
	for i, b := range lowered {
		if b >= 'A' && b <= 'Z' {
			lowered[i] += 'a' - 'A'
		}
	}
	return lowered
}

func checkFinder(t *testing.T, text, needle []byte) {
	t.Helper()
	for fold, want := range map[bool]int{false: bytes.Index(text, needle), true: bytes.Index(lowerASCII(text), lowerASCII(needle))} {
		finder := NewFinder(string(needle), fold)
		if got := finder.Index(text); got != want {
			t.Fatalf("%q in %q, fold %v: got %d, want %d", needle, text, fold, got, want)
		}
		if places := len(text) - len(needle) + 1; places > 0 && skip(text, places, &finder.pair) != skipPortable(text, places, &finder.pair) {
			t.Fatalf("%q in %q: the vector and portable forms differ", needle, text)
		}
	}
}

func TestVectorAndPortableFormsAgreeWithPlainLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(length int, alphabet string) []byte {
		text := make([]byte, length)
		for i := range text {
			if text[i] = byte(random.Uint32()); alphabet != "" {
				text[i] = alphabet[int(text[i])%len(alphabet)]
			}
		}
		return text
	}
	for range 5000 {
		checkClasses(t, draw(random.IntN(200), ""))
		checkFinder(t, draw(random.IntN(200), "abAB@`\xc3"), draw(1+random.IntN(4), "abAB@\xc3"))
	}
}

func FuzzScan(f *testing.F) {
	f.Add([]byte("func parseHTTPHeader(é_1 int)"), []byte("http"))
	f.Fuzz(func(t *testing.T, text, needle []byte) {
		checkClasses(t, text)
		if len(needle) > 0 {
			checkFinder(t, text, needle)
		}
	})
}

// BenchmarkForms runs each loop as this processor does, and in its portable
// form, over the source of Go's HTTP server.
func BenchmarkForms(b *testing.B) {
	text, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", "server.go"))
	if err != nil {
		b.Fatal(err)
	}
	blocks, finder := make([]Block, len(text)/BlockSize), NewFinder("ServeHTTP", false)
	skipAll := func(skip func([]byte, int, *pair) int) {
		for at, places := 0, len(text)-len(finder.needle)+1; at < places; at++ {
			at += skip(text[at:], places-at, &finder.pair)
		}
	}
	for name, loop := range map[string]func(){
		"classify":         func() { classify(blocks, text) },
		"classifyPortable": func() { classifyPortable(blocks, text) },
		"skip":             func() { skipAll(skip) },
		"skipPortable":     func() { skipAll(skipPortable) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				loop()
			}
		})
	}
}
