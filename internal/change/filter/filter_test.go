package filter

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/change/cmdline"
	"pith/internal/testkit"
)

var testSource = Source{Call: next.Filter.With("saved", "abc123")}

func read(t rapid.TB, input string, options Options) *Output {
	t.Helper()
	output, err := Read(context.Background(), strings.NewReader(input), options)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func show(t rapid.TB, input string, options Options, tokens int) string {
	t.Helper()
	excerpt := read(t, input, options).Show(tokens, testSource)
	return excerpt.Text + excerpt.Note(testSource)
}

// numbered repeats format, with each "#" replaced by a count from 1.
func numbered(count int, format string) string {
	var lines strings.Builder
	for i := range count {
		lines.WriteString(strings.ReplaceAll(format, "#", strconv.Itoa(i+1)))
	}
	return lines.String()
}

func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if absent, negated := strings.CutPrefix(want, "!"); strings.Contains(got, absent) == negated {
			t.Errorf("want %q in:\n%s", want, text.Shorten(got, 3000))
		}
	}
}

var nextCall = regexp.MustCompile(`from_line=(\d+)(?: from_byte=(\d+))?`)

// pages follows the notes as an agent would, and returns the text of each page.
func pages(t rapid.TB, input string, options Options, tokens int) (texts []string) {
	for range 2000 {
		excerpt := read(t, input, options).Show(tokens, testSource)
		if used := excerpt.Tokens(testSource); used > tokens {
			t.Fatalf("a page has %d tokens of %d", used, tokens)
		}
		texts = append(texts, excerpt.Text)
		next := nextCall.FindStringSubmatch(excerpt.Note(testSource))
		if next == nil {
			return texts
		}
		options.FromLine, _ = strconv.Atoi(next[1])
		if options.FromByte, _ = strconv.Atoi(next[2]); next[2] != "" {
			texts[len(texts)-1] = strings.TrimSuffix(excerpt.Text, "\n")
		}
	}
	t.Fatal("the pages never end")
	return nil
}

func TestUnknownOutputKeepsStartEndAndErrorsWithContext(t *testing.T) {
	steps := numbered(200, "copy #\ncheck #\n")
	input := "deploy begins\n" + steps + "open the vault\nERROR: wrong key\n  key id 7\ngiving up\n" + steps + "deploy ends\n"
	wantAll(t, show(t, input, Options{}, 2000), "deploy begins\n", "open the vault\nERROR: wrong key\n  key id 7\ngiving up\n", "deploy ends\n",
		"!copy 100\n", " of 806 lines left out: Filter saved=abc123 raw=true")
}

func TestColourProgressAndRepeats(t *testing.T) {
	input := "\x1b[1;32mstart\x1b[0m\n" + numbered(50, "[====>   ] #%\n") + numbered(50, "fetch #\r") + "fetched\n" +
		strings.Repeat("waiting\n", 40) + numbered(90, "10:00:# ERROR no route\nretry\n") + "\x1b]0;title\adone\n"
	wantAll(t, show(t, input, Options{}, 2000), "start\n", "fetched\nwaiting [×40]\n", "ERROR no route [×90]", "\ndone\n", "!%", "!\x1b", "!title", "!fetch 7")
}

func TestFloodDoesNotHideARareError(t *testing.T) {
	for _, flood := range []string{"ERROR request # failed\n", "ERROR user_# is unknown\n", `{"level":"error","msg":"slow","id":#}` + "\n"} {
		lines := numbered(20_000, flood)
		wantAll(t, show(t, lines+"FATAL disk full\n"+lines, Options{}, 500), "FATAL disk full", " more ")
	}
}

func TestFailuresThatDifferInANameAreAllListed(t *testing.T) {
	wantAll(t, show(t, numbered(100, "FAIL case_#\nok\nok again\nstill ok\n"), Options{}, 2000), "case_1\n", "case_57\n", "case_100\n", "!more failures")
}

func TestEveryFailureIsOnSomePage(t *testing.T) {
	for _, format := range []string{
		"=== RUN   TestCase#\n    a_test.go:#: bad value <#>\n--- FAIL: TestCase# (0.00s)\n",
		"a.ts(#,1): error TS2322: bad value <#>\n",
		"ERROR bad value <#>\nnext\n",
	} {
		all := pages(t, numbered(300, format), Options{}, 600)
		wantAll(t, strings.Join(all, ""), strings.Fields(numbered(300, "<#> "))...)
	}
	wantAll(t, show(t, numbered(300, "--- FAIL: TestCase# (0.00s)\n")+"FAIL\tshop\t1s\n", Options{}, 200), "FAIL\tshop\t1s", " more failures: Filter saved=abc123 from_line=")
}

func TestKilledRunNamesWhatItKnows(t *testing.T) {
	goTest := numbered(50, "=== RUN   TestQuick#\n--- PASS: TestQuick# (0.00s)\n") + "=== RUN   TestHangs\n    a_test.go:9: waiting\n"
	wantAll(t, show(t, goTest, Options{}, 2000), "TestHangs\n    a_test.go:9: waiting", "tests passed: 50")
	cargo := numbered(50, "test quick_# ... ok\n") + "test broken ... FAILED\n" + numbered(50, "test slow_# ... ok\n")
	wantAll(t, show(t, cargo, Options{}, 2000), "test broken ... FAILED")
}

func TestAFailureWithoutADescriptionKeepsItsName(t *testing.T) {
	// Only one of the two tests called "loads" is described.
	cargo := numbered(50, "test quick_# ... ok\n") + "test a::loads ... FAILED\ntest b::loads ... FAILED\ntest saves ... FAILED\n\nfailures:\n\n" +
		"---- a::loads stdout ----\nno file\n---- saves stdout ----\nno disk\n\nfailures:\n    a::loads\n    b::loads\n    saves\n\ntest result: FAILED. 50 passed; 3 failed\n"
	wantAll(t, show(t, cargo, Options{}, 2000), "test b::loads ... FAILED", "no file", "no disk", "!test saves")

	const count = maxItems + 500
	all := pages(t, "---- first stdout ----\nno file\nfailures:\n"+numbered(count, "test case_#_ ... FAILED\n"), Options{}, 8000)
	if got := strings.Count(strings.Join(all, ""), "... FAILED"); got != count {
		t.Errorf("the pages name %d of %d", got, count)
	}
}

func TestALongFailureKeepsTheLineThatDiffers(t *testing.T) {
	for _, logged := range []string{"    a_test.go:13: step # done\n", "    a_test.go:13: balance is #, want #\n", "    a_test.go:13: copy #\n    a_test.go:14: check #\n"} {
		for _, count := range []int{50, 3000} {
			logs := numbered(count, logged)
			input := "--- FAIL: TestBalance (0.00s)\n" + logs + "    a_test.go:15: balance is 7, want 9\n" + logs + "FAIL\nFAIL\tshop\t0.1s\n"
			for _, tokens := range []int{400, 2000} {
				wantAll(t, show(t, input, Options{}, tokens), "a_test.go:15: balance is 7, want 9\n")
			}
			wantAll(t, show(t, input, Options{}, 400), "\n… lines ")
		}
	}
}

func TestALongFailureUsesTheFreeBudget(t *testing.T) {
	message := numbered(200, "    a_test.go:13: row # differs\n")
	wantAll(t, show(t, numbered(99, "--- PASS: TestQuick# (0.00s)\n")+"--- FAIL: TestRows (0.00s)\n"+message, Options{}, 5000), message, "!TestQuick")
}

func TestALineThatStandsOutIsKeptWithoutAKeyword(t *testing.T) {
	usual := numbered(100, "GET /api/item/# status 200 replicas 3\n")
	for _, odd := range []string{"GET /api/item/7 status 500 replicas 3\n", "GET /api/item/7 status 200 replicas 0\n", "Verbindung getrennt\n"} {
		wantAll(t, show(t, usual+odd+usual, Options{}, 2000), odd, "!item/50 ")
		busy := numbered(100, "GET /api/item/# status 200 replicas 3\ncache hit\n")
		wantAll(t, show(t, busy+odd+busy, Options{}, 2000), odd, "!item/50 ")
	}
}

func TestAnErrorThatEndsWithAColonKeepsItsMessage(t *testing.T) {
	steps := numbered(50, "copy #\ncheck #\n")
	panicked := "thread 'rows' panicked at src/lib.rs:14:41:\nproblems:\n  alice is missing\n  bob is missing\n  eve is missing\n"
	wantAll(t, show(t, steps+panicked+steps, Options{}, 2000), panicked)
}

func TestWhatAGoTestPrintedBeforeItFailedIsKept(t *testing.T) {
	var chatter string // no line of it stands out
	for letter := 'a'; letter <= 'z'; letter++ {
		chatter += fmt.Sprintf("loading %c\nok  \tshop/%c\t0.1s\n", letter, letter)
	}
	input := chatter + "got 7 rows\n--- FAIL: TestRows (0.00s)\nFAIL\nFAIL\tshop/rows\t0.1s\n" + chatter + "DB_URL is unset\nFAIL\tshop/db\t0.1s\n" + chatter
	wantAll(t, show(t, input, Options{}, 2000), "got 7 rows\n--- FAIL: TestRows", "DB_URL is unset\nFAIL\tshop/db")
}

func TestALookAlikeOfAKnownToolLosesNoFailure(t *testing.T) {
	passes := numbered(50, "PASS part#.js\n")
	wantAll(t, show(t, passes+"FAIL cart.js\n"+passes+"error: no disk\n"+passes, Options{}, 2000), "FAIL cart.js", "error: no disk")
}

func TestAPlaceIsTroubleInAnyLanguage(t *testing.T) {
	var steps string // no line of it stands out
	for letter := 'a'; letter <= 'z'; letter++ {
		steps += fmt.Sprintf("lade %c\nprüfe %[1]c\n", letter)
	}
	for _, line := range []string{
		"Kasse.java:12: Fehler: Symbol nicht gefunden", "src/main.c:3:5: エラー: 宣言がありません", `C:\Mein Projekt\Kasse.cs(12,5): Fehler CS0103`,
		"    [javac] Caisse.java:7: erreur", "Makefile:4: *** séparateur manquant", "app.py:3:9 - 错误", "lib/cart.rb:3:in 'load'",
	} {
		wantAll(t, show(t, steps+line+"\n"+steps, Options{}, 2000), line, "!lade m")
	}
	for _, line := range []string{"10.0.0.1:8080: up", "2026.01.02T10:11:12 up", "see http://a.example:80: up", "run (cart.js:2:25)", "at cart.js:2:25", "a.b(): up", "localhost:80: up"} {
		if place := placeOf([]byte(line)); place != nil {
			t.Errorf("%q has the place %q", line, place)
		}
	}
}

func TestALogThatNamesItsPlacesHidesNoError(t *testing.T) {
	log := numbered(900, "part#.go:7: ready\n") + numbered(900, "main.go:12: served item_#\n")
	wantAll(t, show(t, log+"FATAL disk full\n"+log, Options{}, 500), "FATAL disk full", " more messages: ")
	wantAll(t, show(t, numbered(900, "main.go:12: served item_#\n"), Options{}, 2000), "[+899 similar]", "!item_50\n")
	if got := show(t, log, Options{Mode: Mixed}, 500); !strings.HasPrefix(got, log[:1000]) {
		t.Errorf("the output of grep was not paged:\n%s", got)
	}
}

func TestAFailedCommandOfUnknownKindUsesItsBudget(t *testing.T) {
	var steps string
	for letter := 'a'; letter <= 'z'; letter++ {
		steps += fmt.Sprintf("lade %c\n", letter) + numbered(5, "kopiere #\n")
	}
	const cause = "Summe ist 3 statt 4\nSumme ist 7 statt 9\n"
	afterFailure := func(stdout, stderr string) string {
		output := read(t, stdout, Options{})
		MarkFailed(output, read(t, stderr, Options{}))
		return output.Show(2000, testSource).Text
	}
	input := steps + cause + strings.ReplaceAll(steps, "lade", "sende")
	wantAll(t, show(t, input, Options{}, 2000), "!Summe")
	wantAll(t, show(t, input+"1 failed\n", Options{}, 2000), cause)
	wantAll(t, afterFailure(input, ""), cause, "!lade m\nkopiere")
	wantAll(t, afterFailure(input, "npm error code 1\nnpm error command failed\n"), cause)
	wantAll(t, afterFailure(input, "a.ts(1,1): error TS2322: bad value\n"), "!Summe")
}

func TestAnErrorKeepsTheDiffAfterIt(t *testing.T) {
	var chatter string // more than fits, and all of it different
	for i := range 26 * 26 {
		chatter += fmt.Sprintf("loading %c%c\n", 'a'+i/26, 'a'+i%26)
	}
	const failure = "Error: values differ\nin the cart\n--- want\n+++ got\n  a\n  b\n- price 2.5\n+ price 1.5\n"
	wantAll(t, show(t, chatter+failure+chatter, Options{}, 1000), failure, "!loading mm")
}

func TestSimilarFailuresFoldOnlyWhenTheyDoNotFit(t *testing.T) {
	input := numbered(60, "FAIL: row # differs\n") + numbered(200, "copy #\n")
	wantAll(t, show(t, input, Options{}, 2000), numbered(60, "FAIL: row # differs\n"), "!more similar")
	wantAll(t, show(t, input, Options{}, 250), "[+59 similar]", "59 more similar failures")
}

func TestWhatATestPrintedHidesNoCrash(t *testing.T) {
	prints := numbered(30, "stderr | a.test.js > adds #\nfirst\n\nError: handled\n\n") + "stderr | a.test.js > last\ndone\n\n"
	wantAll(t, show(t, prints, Options{}, 2000), "!handled", "!done")
	for _, after := range []string{"", "npm error code 134\n" + prints} {
		wantAll(t, show(t, prints+"<--- Last few GCs --->\nFATAL ERROR: heap limit\n"+after, Options{}, 2000), "FATAL ERROR: heap limit", "!handled")
	}
}

func TestTheCommandDecidesHowAStreamIsShown(t *testing.T) {
	for command, lines := range map[string]int{"cat all.yaml": 100, "make": ShortLines} {
		if input := numbered(lines, "port: #\n"); show(t, input, Options{Command: cmdline.Parse(command, ".", nil)}, 2000) != input {
			t.Errorf("the output of %s was cut", command)
		}
	}
	wantAll(t, show(t, numbered(100, "port: #\n"), Options{Command: cmdline.Parse("make", ".", nil)}, 2000), "!port: 50")
}

func TestPagingChangesNothing(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"word ", "error: x", "\n", "\r\n", "  ", "日本語", "\x1b[0m", strings.Repeat("long line ", 60)})
		input := strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces"), "")
		if got := strings.Join(pages(t, input, Options{Mode: Paged}, rapid.IntRange(60, 300).Draw(t, "tokens")), ""); got != input {
			t.Fatalf("got %q", got)
		}
	})
}

func TestDocumentsArePagedAndLogsAreNot(t *testing.T) {
	for _, document := range []string{"[\n" + numbered(99, " #,\n") + " 0\n]\n", "diff --git a/x b/x\n" + numbered(99, "+line #\n")} {
		if got := show(t, document, Options{}, 2000); got != document {
			t.Errorf("reworded:\n%s", got)
		}
	}
	quiet := numbered(200, `{"level":"info","id":#,"error":null}`+"\n")
	wantAll(t, show(t, quiet+`{"level":50,"msg":"lost"}`+"\n"+quiet, Options{}, 2000), `"lost"`, `!"id":100,`)
}

func TestPattern(t *testing.T) {
	input := numbered(1000, "GET /item/#\n")
	wantAll(t, show(t, input, Options{Pattern: `(?i)ITEM/(77|88)$`}, 2000), "77: GET /item/77\n88: GET /item/88\n…")
	wantAll(t, show(t, input, Options{Pattern: "GET"}, 100), ` more matches: Filter saved=abc123 pattern="GET" from_line=`)
	wantAll(t, show(t, input, Options{Pattern: `get \S+/77$`}, 100), "77: GET")
	wantAll(t, show(t, input, Options{Pattern: "Get"}, 100), "no line matches")
	wantAll(t, show(t, input, Options{Pattern: "(?-i)get"}, 100), "no line matches")
	wantAll(t, show(t, input, Options{Pattern: "POST"}, 100), "no line matches")
	if _, err := Read(t.Context(), strings.NewReader(input), Options{Pattern: "("}); err == nil {
		t.Error("a broken pattern was taken")
	}
}

func TestEncodingsAndLongLines(t *testing.T) {
	log := numbered(100, "step #\r\nwait\r\n") + "Fehler: größe, error 5\r\n" + numbered(100, "step #\r\nwait\r\n")
	for _, encoding := range []text.Encoding{text.UTF8BOM, text.UTF16LE, text.UTF16BE} {
		raw, _ := encoding.Encode([]byte(log))
		if got := show(t, string(raw), Options{}, 2000); !strings.HasPrefix(got, "step 1\n") || !strings.Contains(got, "größe, error 5\n") {
			t.Errorf("%v: %s", encoding, got)
		}
	}
	filler := strings.Repeat("é ", 700_000)
	wantAll(t, show(t, filler+"fatal: buried "+filler, Options{}, 2000), "fatal: buried", "long lines were cut")
}

func TestTrouble(t *testing.T) {
	for want, lines := range map[kind][]string{
		failure: {"ERROR: 0 rows", "app.ERROR: x", "level=error", "ValueError: x", "java.io.IOException", "1 failed", "npm ERR! x", "sh: x: not found", "✗ adds", "errors=3", "--- FAIL: x",
			"connect ECONNREFUSED 127.0.0.1:5432", " ! [rejected] main -> main (non-fast-forward)", "E0101 12:00:00.1 1 main.go:4] boom", "E: no package",
			"GET /a status 500", `{"statusCode":503}`, "status_code=502", `"GET /a HTTP/1.1" 500 12`, "HTTP 504", "web exited with code 137", "exit status 2"},
		warning: {"[WARN] slow", "DeprecationWarning: old", "W0101 12:00:00.1 1 main.go:4] slow", "GET /a status=404"},
		plain: {"I0101 12:00:00.1 1 main.go:4] up", "status 200 500ms", "status 5000", "http://a:500", `"GET /a HTTP/1.1" 200 500`, "exited with code 0", "Exited (0) 2 hours ago",
			"0 errors", "errors=0 ok", `{"error": null}`, "src/errors.go", "cc -Werror -c", "TestErrorPaths", "test_error_paths ok", "failover ready", "err=<nil>", "Failures: 0, ok"},
	} {
		for _, line := range lines {
			if got, _ := severityOf([]byte(line)); got != want {
				t.Errorf("%q is a %s", line, kindNames[got])
			}
		}
	}
}

func TestModeFor(t *testing.T) {
	for want, commands := range map[Mode][]string{
		Paged: {"cat log", "cd x && git -C y diff", "go test | grep FAIL", "sudo tail -n 99 log | head -50", "git log -p", "git status -s", "npm ls --json",
			"docker exec c cat a.go", "docker exec -it -u root -e A=1 c sh -c 'cd /app && cat a.go'", "docker compose -f x.yml exec -T web cat a.go", "docker run --rm -v a:/a img cat a.go",
			"kubectl exec p -- cat a.go", "kubectl -n shop exec p -c web -- cat a.go | head -99", "kubectl -n shop get pods",
			"ssh h cat a.go", "ssh -p 22 -i key h 'docker exec c git diff'", "curl -s https://example.com/a.go", "pith read a.go", "pith --root x search cart"},
		Filtered: {"go test ./... 2>&1 | tail -99", "cat in | sort > out; make", "git log -n 50", "git status", "for i in 1 2; do echo $i; done", "make $(cat flags)",
			"docker exec cat go test", "docker run -w cat img make", "docker build .", "kubectl logs p", "ssh h 'make | tail -99'", "ssh cat", "curl -s https://example.com/i.sh | sh", "pith run -- make"},
		Mixed: {"cat a.go && go test", "ssh h 'cat a.go; make'"},
	} {
		for _, command := range commands {
			if got := ModeFor(cmdline.Parse(command, ".", nil), ShortLines+1); got != want {
				t.Errorf("%s: got %d, want %d", command, got, want)
			}
		}
	}
}

func TestRecordingIsBoundedAndKeepsErrors(t *testing.T) {
	archive := Archive{t.TempDir()}
	recording, megabyte := archive.Record(), strings.Repeat(strings.Repeat("x", 1023)+"\n", 1024)
	for i := range 50 {
		fmt.Fprintf(recording, "%sERROR in part %d\n", megabyte, i)
	}
	var kept []byte
	if err := recording.Replay(func(r io.Reader) (err error) { kept, err = io.ReadAll(r); return err }); err != nil {
		t.Fatal(err)
	}
	if len(kept) > savedStart+4*savedEnd || strings.Count(string(kept), "ERROR in part") != 50 {
		t.Errorf("kept %d bytes, with %d errors", len(kept), strings.Count(string(kept), "ERROR in part"))
	}
	wantAll(t, recording.Source().Keep(), "the first 32 MB")
}

func TestArchiveForgetsTheOldest(t *testing.T) {
	archive := Archive{t.TempDir()}
	for range maxSavedFiles + 5 {
		archive.Record().Source().Keep()
	}
	if files, _ := os.ReadDir(archive.Dir); len(files) != maxSavedFiles {
		t.Errorf("%d files", len(files))
	}
	if _, err := archive.Open("../outside"); err == nil {
		t.Error("a path was taken as an id")
	}
}

func FuzzShow(f *testing.F) {
	f.Add("=== RUN   TestA\n    a.go:1: x\n--- FAIL: TestA\npanic: x\n\ngoroutine 1 [running]:\nf()\n\t/go/src/os/a.go:1\n", uint8(40))
	f.Add("Traceback (most recent call last):\n  File \"a\", line 1\nE\n\x1b[0m 5% [=>]\rwarn 1\nwarn 2\n\xff", uint8(0))
	f.Fuzz(func(t *testing.T, input string, extra uint8) {
		tokens := 60 + int(extra)
		output := read(t, strings.Repeat(input, 3), Options{})
		excerpt := output.Show(tokens, testSource)
		used := excerpt.Tokens(testSource)
		if used > tokens || !utf8.ValidString(excerpt.Text) {
			t.Errorf("%d tokens of %d: %q", used, tokens, excerpt.Text)
		}
		if whole, fits := output.original(tokens); fits && used > budget.Count(whole.Text) && output.digest != nil {
			t.Errorf("grew: %q", excerpt.Text)
		}
	})
}

func FuzzSimilarAgreesWithShape(f *testing.F) {
	f.Add("at 10:02 id=a1b ok", "at 9:59 id=77 ok")
	f.Fuzz(func(t *testing.T, a, b string) {
		if !strings.Contains(a+b, "#") && similar([]byte(a), []byte(b)) != (string(appendShape(nil, []byte(a))) == string(appendShape(nil, []byte(b)))) {
			t.Errorf("%q and %q", a, b)
		}
	})
}
