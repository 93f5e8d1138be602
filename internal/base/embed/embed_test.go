package embed

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pith/internal/testkit"
)

var tinyTokenizer, tinyTensors = testkit.TinyModel("read", "file", `"`)

func openTiny(t *testing.T, tokenizer, tensors string) (*Static, error) {
	model, err := OpenStatic("tiny", testkit.Tree(t, map[string]string{TokenizerFile: tokenizer, TensorsFile: tensors}))
	if err == nil {
		t.Cleanup(func() { _ = model.Close() })
	}
	return model, err
}

func within(tolerance float64) func(a, b float32) bool {
	return func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance }
}

func TestABagWeighsWordsAndLeavesOutTheRest(t *testing.T) {
	model, err := openTiny(t, tinyTokenizer, tinyTensors)
	if err != nil {
		t.Fatal(err)
	}
	bag := model.NewBag(func(identifier string) []string { return strings.Split(identifier, "_") })
	bag.Add([]byte(`Read_file("other", 1_read)`), 9)
	bag.Add([]byte("file"), 7)
	if got, want := bag.Vector(), (Vector{0, 0.6, 0.8, 0}); !slices.EqualFunc(got, want, within(1e-6)) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := bag.Vector(); !slices.Equal(got, Vector{0, 0, 0, 0}) {
		t.Errorf("an emptied bag gave %v", got)
	}
}

func TestUnusableModelsAreRefusedWithTheCause(t *testing.T) {
	tensors := tinyTensors
	for _, c := range []struct{ tokenizer, tensors, want string }{
		{tinyTokenizer, "", "it is empty"},
		{tinyTokenizer, "version https://git-lfs", "not a safetensors file"},
		{tinyTokenizer, tensors[:len(tensors)-1], "cut short"},
		{tinyTokenizer, strings.Replace(tensors, "embeddings", "layer.norm", 1), "not a model2vec model"},
		{strings.Replace(tinyTokenizer, `"file":2`, `"file":4`, 1), tensors, "no vector for token 4"},
		{strings.Replace(tinyTokenizer, "WordPiece", "Unigram", 1), tensors, "only WordPiece"},
		{strings.Replace(tinyTokenizer, "BertNormalizer", "Precompiled", 1), tensors, `"Precompiled" is not supported`},
		{tinyTokenizer[:len(tinyTokenizer)-9], tensors, "vocabulary is damaged"},
	} {
		if _, err := openTiny(t, c.tokenizer, c.tensors); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func randomVector(random *rand.Rand, dimensions int) Vector {
	values := make([]float32, dimensions)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return Unit(values)
}

func TestPackingKeepsCosines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for dimensions := range 300 {
		a, b := randomVector(random, dimensions), randomVector(random, dimensions)
		packed := Packed(a.AppendPacked(nil))
		for _, other := range []Vector{a, b, make(Vector, dimensions)} {
			if got, want := packed.Cosine(other.AppendPacked(nil)), Cosine(a, other); !within(0.01)(got, want) {
				t.Errorf("%d dimensions: got %v, want %v", dimensions, got, want)
			}
		}
	}
}

func TestKernelsAgreeWithTheirPortableForms(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for count := range 70 {
		// One byte in front puts the rows off their natural alignment.
		halves, floats := []byte{0}, []byte{0}
		for range count {
			half := uint16(random.Uint32()) &^ 0x4000 // finite, and below 2
			halves = binary.LittleEndian.AppendUint16(halves, half)
			floats = binary.LittleEndian.AppendUint32(floats, math.Float32bits(widenHalf(half)))
		}
		halves, floats = halves[1:], floats[1:]
		if got, want := dot(halves[:count], halves[count:]), dotPortable(halves[:count], halves[count:]); got != want {
			t.Errorf("dot of %d: got %d, want %d", count, got, want)
		}
		want := randomVector(random, count)
		fromHalves, fromFloats := slices.Clone(want), slices.Clone(want)
		addFloatsPortable(want, floats, 0.3)
		addHalves(fromHalves, halves, 0.3)
		addFloats(fromFloats, floats, 0.3)
		if !slices.EqualFunc(fromHalves, want, within(1e-6)) || !slices.EqualFunc(fromFloats, want, within(1e-6)) {
			t.Errorf("sums of %d:\n%v\n%v\nwant %v", count, fromHalves, fromFloats, want)
		}
	}
}

func FuzzTokenizer(f *testing.F) {
	f.Add(tinyTokenizer, "Read \"file\" [UNK] é\xff")
	f.Fuzz(func(t *testing.T, source, text string) {
		parsed, err := parseTokenizer(source)
		if err != nil {
			return
		}
		for _, token := range parsed.appendTokens(nil, text) {
			if token < 0 || int(token) >= parsed.size {
				t.Fatalf("token %d of %d", token, parsed.size)
			}
		}
	})
}

func FuzzVocabulary(f *testing.F) {
	f.Add("vocab", `"<\é>`)
	f.Fuzz(func(t *testing.T, first, second string) {
		source, _ := json.Marshal(map[string]int32{first: 1, second: 2})
		var want map[string]int32
		if err := json.Unmarshal(source, &want); err != nil {
			t.Fatal(err)
		}
		got, rest, err := cutVocabulary(fmt.Sprintf(`{"a":"vocab","vocab": %s}`, source))
		if err != nil || !maps.Equal(got, want) || rest != `{"a":"vocab","vocab": {}}` {
			t.Fatalf("%s gave %v, %s, %v", source, got, rest, err)
		}
	})
}

func FuzzTable(f *testing.F) {
	f.Add([]byte(tinyTensors))
	f.Fuzz(func(_ *testing.T, file []byte) {
		if parsed, err := parseTable(file, 4); err == nil {
			parsed.add(make([]float32, parsed.dimensions()), 3, 1)
		}
	})
}

func BenchmarkOpen(b *testing.B) {
	folder := testkit.Model(b, testkit.StaticModel)
	for b.Loop() {
		model, err := OpenStatic("", folder)
		if err != nil {
			b.Fatal(err)
		}
		_ = model.Close()
	}
}

func BenchmarkKernels(b *testing.B) {
	row, sum := []byte(strings.Repeat("\x11\x32", 256)), make([]float32, 256)
	floats := slices.Concat(row, row)
	for name, kernel := range map[string]func(){
		"dot":               func() { dot(row[:256], row[256:]) },
		"dotPortable":       func() { dotPortable(row[:256], row[256:]) },
		"addFloats":         func() { addFloats(sum, floats, 1) },
		"addFloatsPortable": func() { addFloatsPortable(sum, floats, 1) },
		"addHalves":         func() { addHalves(sum, row, 1) },
		"addHalvesPortable": func() { addHalvesPortable(sum, row, 1) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				kernel()
			}
		})
	}
}
