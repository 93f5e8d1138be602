package decl

import "testing"

func TestSuggest(t *testing.T) {
	outline := &Outline{Symbols: []Symbol{
		{Name: "total", Qualified: "Order.total", Start: 1, End: 2},
		{Name: "total", Qualified: "Cart.total", Start: 3, End: 4},
		{Name: "checkout", Qualified: "checkout", Start: 5, End: 6},
	}}
	for asked, want := range map[string]string{
		"Cart.totl":     "nearest: Cart.total (3-4), Order.total (1-2)",
		"Basket.total":  "nearest: Order.total (1-2), Cart.total (3-4)",
		"Cart.CHEKCOUT": "nearest: checkout (5-6)",
	} {
		if got := outline.Suggest(asked); got != want {
			t.Errorf("%s: got %q, want %q", asked, got, want)
		}
	}
}
