package words

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for name, want := range map[string]string{
		"parseHTTPHeader":   "parse http header",
		"MAX_retry-count":   "max retry count",
		"userIDs, sha256Of": "user ids sha256 of",
		"ÉtatCivil“größe”":  "état civil größe",
		"購物車 total":         "購物 物車 total",
		"404 _":             "",
	} {
		if got := strings.Join(Split(name), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestFormsOfAWordShareAStem(t *testing.T) {
	stems := map[string]string{}
	for _, forms := range []string{
		"validate validator validation validated valid", "log logging logger logs", "query queries queried",
		"serialize serialization serializer", "route routes router routing", "cancel cancelled cancellation",
		"verify verified verification verifier", "render rendering renderer", "cookie cookies",
		"class classes", "string strings", "str", "status statuses", "state states", "dependency dependencies depends",
		"résumé resume re\u0301sume\u0301s", "größe grosse", "łódź lodz", "заказ заказа заказами", "ёлка елки", "λόγος λογος", "が", "か",
	} {
		want := Stem(strings.Fields(forms)[0])
		if other, taken := stems[want]; taken {
			t.Errorf("%q and %q share the stem %q", forms, other, want)
		}
		stems[want] = forms
		for _, form := range strings.Fields(forms) {
			if got := Stem(form); got != want {
				t.Errorf("Stem(%q) = %q, want %q", form, got, want)
			}
		}
	}
}

func TestInflector(t *testing.T) {
	project := Terms("Bestellung Bestellungen facturación factures annulée pagamento betalingen format formation")
	starting := func(prefix string) []string {
		return slices.DeleteFunc(slices.Clone(project), func(term string) bool { return !strings.HasPrefix(term, prefix) })
	}
	// The last word of each query must reach the project's word, or none.
	for query, want := range map[string]string{
		"wo ist eine Bestellung": "Bestellungen", "facturar": "facturación", "où est annulait": "annulée", "pagamenti": "pagamento",
		"betaling": "betalingen", "where is the format": "",
	} {
		all := Split(query)
		word := all[len(all)-1]
		forms := NewInflector(all, starting).Forms(word, slices.Contains(project, Stem(word)))
		if want == "" && len(forms) > 0 || want != "" && !slices.Contains(forms, Terms(want)[0]) {
			t.Errorf("%q has the forms %q, want that of %q", query, forms, want)
		}
	}
}

func FuzzTerms(f *testing.F) {
	f.Add("parseHTTP2Header 購物車 İx")
	f.Fuzz(func(t *testing.T, s string) {
		for _, term := range Terms(s) {
			if term == "" || strings.ContainsAny(term, "\n/") {
				t.Fatalf("%q has the term %q, which the index cannot store", s, term)
			}
		}
	})
}
