package issue

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestTracesStartAtTheInnermostFrame(t *testing.T) {
	for runtime, c := range map[string]struct{ text, want string }{
		"Python": {`Traceback (most recent call last):
  File "C:\Users\Jo Doe\app\main.py", line 3, in run
    cart.total()
    ~~~~~~~~~~^^
  File "/srv/shop/cart.py", line 12, in total
    return sum(self.items)
KeyError: 'price'`, "/srv/shop/cart.py:12 total < Doe/app/main.py:3 run"},
		"IPython": {`~/lib/shop/api.py in pay(self, x)
--> 7     cart.total()
File ~/lib/shop/cart.py:12, in Cart.total(self)`, "~/lib/shop/cart.py:12 Cart.total < ~/lib/shop/api.py:0 pay"},
		"pytest": {`tests/test_cart.py:8: in test_total
    assert cart.total() == 3
shop/cart.py:12: in total
E   KeyError: 'price'`, "shop/cart.py:12 total < tests/test_cart.py:8 test_total"},
		"Node": {`TypeError: x is undefined
    at Cart.total [as sum] (/app/dist/cart.js:12:5)
    at new Order (file:///app/dist/order.js:4:1)
    at async Object.pay (https://example.com/js/pay.js:9:2)
    at /app/index.js:1:1`, "/app/dist/cart.js:12 Cart.total < ///app/dist/order.js:4 Order < //example.com/js/pay.js:9 pay < /app/index.js:1 "},
		"Firefox": {"total@https://example.com/cart.js:12:5\npay@https://example.com/pay.js:3:1", "//example.com/cart.js:12 total < //example.com/pay.js:3 pay"},
		"Go": {`panic: boom

goroutine 1 [running]:
example.com/shop/cart.(*Cart[...]).Total(0xc000010000, {0x1, 0x2})
	/build/cart/cart.go:12 +0x1d
main.run.func1()
	/build/main.go:8 +0x25`, "/build/cart/cart.go:12 cart.Cart.Total < /build/main.go:8 main.run"},
		"Java": {`java.lang.IllegalStateException: empty
	at com.shop.Cart.lambda$total$0(Cart.java:12)
	at app//com.shop.Order.<init>(Order.java:4)
	at com.shop.Till.pay(Unknown Source)
Caused by: java.io.IOException: gone
	at com.shop.Store$Line.read(Store.java:7)`,
			"com/shop/Cart.java:12 com.shop.Cart.total < com/shop/Order.java:4 com.shop.Order.new < :0 com.shop.Till.pay | com/shop/Store.java:7 com.shop.Store.Line.read"},
		"Rust": {`thread 'main' panicked at src/cart.rs:12:9:
attempt to add with overflow
stack backtrace:
   0: <shop::cart::Cart<T> as shop::Priced>::total::{{closure}}
             at ./src/cart.rs:12:9
   1:     0x55d0c0a1b2c3 - shop::main::h0123456789abcdef`, "src/cart.rs:12  | ./src/cart.rs:12 shop.cart.Cart.total < :0 shop.main"},
		"C#": {`System.InvalidOperationException: empty
   at Shop.Cart.Total[T](Int32 count, String name) in C:\src\Shop\Cart.cs:line 12
   at Shop.Till.<PayAsync>d__4.MoveNext()`, "/src/Shop/Cart.cs:12 Shop.Cart.Total < :0 Shop.Till.PayAsync"},
		"Ruby": {"/app/lib/cart.rb:12:in `block in total': undefined method (NoMethodError)\n\tfrom /app/lib/till.rb:4:in 'Till#pay!'",
			"/app/lib/cart.rb:12 total < /app/lib/till.rb:4 Till.pay"},
		"PHP": {`PHP Fatal error:  Uncaught TypeError: bad in /www/src/Cart.php:12
Stack trace:
#0 /www/src/Till.php(4): Shop\Cart->total(Array)
#1 /www/index.php(9): Shop\Till::pay()
#2 {main}`, "/www/src/Cart.php:12 Shop.Cart.total < /www/src/Till.php:4 Shop.Till.pay < /www/index.php:9 "},
	} {
		var traces []string
		for _, trace := range Parse(c.text).Traces {
			var frames []string
			for _, f := range trace {
				frames = append(frames, fmt.Sprintf("%s:%d %s", f.Path, f.Line, strings.Join(f.Names, ".")))
			}
			traces = append(traces, strings.Join(frames, " < "))
		}
		if got := strings.Join(traces, " | "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", runtime, got, c.want)
		}
	}
}

const report = `Totals are rounded twice
<!-- Please fill in
every section -->
### Checklist
- [x] I have searched the open issues
### Describe the bug
Calling ~Cart.total~ prints "cannot round a negative sum", see https://example.com/shop/blob/main/shop/cart.py#L12
~~~python
cart = Cart()
~~~
2024-05-01 12:00:01 opened the till
ValueError: the sum is off
### Environment
OS: Debian
numpy: 1.26.4
`

func TestParts(t *testing.T) {
	text := strings.ReplaceAll(report, "~", "`")
	want := &Issue{
		Spans: []Span{
			{Title, "Totals are rounded twice"}, {Prose, "Calling"}, {Inline, "Cart.total"}, {Prose, `prints "cannot round a negative sum", see  cart.py`},
			{Code, "cart = Cart()"}, {Log, "2024-05-01 12:00:01 opened the till"}, {Error, "ValueError: the sum is off"},
		},
		Paths:  []Frame{{Path: "//example.com/shop/blob/main/shop/cart.py", Line: 12}},
		Quotes: []string{"cannot round a negative sum", "the sum is off"},
	}
	for form, pasted := range map[string]string{
		"plain": text, "from Windows": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), "coloured": strings.ReplaceAll(text, "ValueError", "\x1b[1;31mValueError\x1b[0m"),
	} {
		if got := Parse(pasted); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", form, got, want)
		}
	}
}

func TestIsPasted(t *testing.T) {
	for text, want := range map[string]bool{
		"Cart.total": false, "where is the sales tax calculated\n": false, "cart.py": false,
		"Totals are wrong\nSee the cart": true, `File "cart.py", line 12, in total`: true, strings.Repeat("word ", 30): true,
	} {
		if IsPasted(text) != want {
			t.Errorf("IsPasted(%q) = %v", text, !want)
		}
	}
}

func TestIsSummary(t *testing.T) {
	for line, want := range map[string]bool{
		"the total is wrong for an empty cart": true, "KeyError when a cart has no items": true, "add_item counts a stamp twice in a full cart": true,
		"how is an item that is not in stock priced": false, "rounding of the sales tax on an order": false,
		"addItem dropItem Cart.total Till.open sumUp to_cents is_empty": false, "not found": false,
	} {
		if IsSummary(line) != want {
			t.Errorf("IsSummary(%q) = %v", line, !want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(report)
	f.Add("#0 a.php(1): \n at (a.js:1)\n1: ::\n at a.rs:1\n[a]\nat a.b.c(X.java:1)\nx.py in ")
	f.Fuzz(func(t *testing.T, text string) {
		for _, span := range Parse(text).Spans {
			if span.Text == "" || span.Part >= Parts {
				t.Fatalf("%q has the span %+v", text, span)
			}
		}
	})
}
