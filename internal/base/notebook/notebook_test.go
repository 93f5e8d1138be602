package notebook

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

const study = `{
 "cells": [
  {
   "cell_type": "markdown",
   "id": "intro",
   "metadata": {},
   "source": "Caf\u00e9 prices\n"
  },
  {
   "cell_type": "code",
   "execution_count": 1,
   "id": "load",
   "metadata": {"tags": [ "slow" ]},
   "outputs": [{"output_type": "stream", "text": ["1.0e3\n"]}],
   "source": [
    "# %%\n",
    "rows = load(\"caf\u00e9\")\n",
    "print(rows)"
   ]
  },
  {
   "cell_type": "code",
   "id": "fit",
   "outputs": [],
   "source": [
    "model = fit(data)"
   ]
  }
 ],
 "metadata": {"kernelspec": {"language": "R"}},
 "nbformat": 4,
 "nbformat_minor": 5
}`

func parsed(t testing.TB, text string) *Notebook {
	t.Helper()
	book, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v, in %q", err, text)
	}
	return book
}

func edited(t *testing.T, text string, oldAndNew ...string) Updated {
	t.Helper()
	book := parsed(t, text)
	return book.Update([]byte(strings.NewReplacer(oldAndNew...).Replace(string(book.Script()))), nil)
}

func TestScript(t *testing.T) {
	script := Show("a.IPYNB", []byte(study))
	_, cells, _ := strings.Cut(string(script), "\n")
	if want := "\n# %% [markdown]\nCafé prices\n\n# %%\n## %%\nrows = load(\"café\")\nprint(rows)\n\n# %%\nmodel = fit(data)\n"; cells != want || Language(script) != "r" {
		t.Errorf("got %q", script)
	}
	for _, other := range [][2]string{{"a.json", study}, {"a.ipynb", study[1:]}, {"a.ipynb", `{"worksheets": []}`}, {"a.ipynb", `{"cells": [1]}`}} {
		if got := string(Show(other[0], []byte(other[1]))); got != other[1] {
			t.Errorf("%s: got %q", other[0], got)
		}
	}
}

func TestOnlyTheChangedLinesAreRewritten(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		saved := strings.ReplaceAll(study, "\n", ending)
		got := edited(t, saved, "print(rows)", "show(rows < 1)\nrows", "prices", "costs")
		want := strings.NewReplacer(`"print(rows)"`, `"show(rows < 1)\n",`+ending+`    "rows"`, `Caf\u00e9 prices`, "Café costs").Replace(saved)
		if string(got.JSON) != want || got.Stale != 1 || got.Dropped != 0 {
			t.Errorf("got %d, %d, %s", got.Stale, got.Dropped, got.JSON)
		}
	}
}

func TestCellsKeepTheirIdentity(t *testing.T) {
	const load, fit = "# %%\n## %%\nrows = load(\"café\")\nprint(rows)\n", "# %%\nmodel = fit(data)\n"
	for name, c := range map[string]struct {
		edit    []string
		want    string
		dropped int
	}{
		"swapped":                     {[]string{load, fit, fit, load}, "intro fit load", 0},
		"rewritten whole":             {[]string{load, "# %%\nx\n"}, "intro load fit", 0},
		"one added, the next changed": {[]string{load, "# %%\nimport os\n" + load + "rows\n"}, "intro new load fit", 0},
		"one gone, the next changed":  {[]string{load, "", "fit(data)", "fit(data, 2)"}, "intro fit", 1},
		"split":                       {[]string{"print(", "# %%\nprint("}, "intro load new fit", 0},
		"made prose":                  {[]string{load, "# %% [markdown]\nrows\n"}, "intro new fit", 1},
	} {
		updated := edited(t, study, c.edit...)
		var ids []string
		for _, element := range parsed(t, string(updated.JSON)).list.Elements {
			if id := idOf(&element); len(id) == 8 {
				ids = append(ids, "new")
			} else {
				ids = append(ids, id)
			}
		}
		if got := strings.Join(ids, " "); got != c.want || updated.Dropped != c.dropped {
			t.Errorf("%s: got %s, with %d dropped", name, got, updated.Dropped)
		}
	}
}

func TestANewCellIsLaidOutAsJupyterWould(t *testing.T) {
	older := "{\n \"cells\": [],\n \"nbformat_minor\": 4\n}\n"
	want := "{\n \"cells\": [\n  {\n   \"cell_type\": \"code\",\n   \"execution_count\": null,\n   \"metadata\": {},\n   \"outputs\": [],\n" +
		"   \"source\": [\n    \"a\\n\",\n    \"b\"\n   ]\n  }\n ],\n \"nbformat_minor\": 4\n}\n"
	if got := string(parsed(t, older).Update([]byte("a\nb\n"), nil).JSON); got != want {
		t.Errorf("got %s", got)
	}
	if got := string(parsed(t, `{"cells":[]}`).Update([]byte("# %% [raw]\na"), nil).JSON); got != `{"cells":[{"cell_type":"raw","metadata":{},"source":["a"]}]}` {
		t.Errorf("got %s", got)
	}
}

func TestARemovedCellComesBackWhole(t *testing.T) {
	without := parsed(t, string(edited(t, study, "# %%\n## %%\nrows = load(\"café\")\nprint(rows)\n", "").JSON))
	if !without.DiffersOnlyInCells(parsed(t, study)) || without.DiffersOnlyInCells(parsed(t, strings.Replace(study, `"R"`, `"r"`, 1))) {
		t.Errorf("got %s", without.Update(parsed(t, study).Script(), parsed(t, study)).JSON)
	}
}

func FuzzUpdate(f *testing.F) {
	f.Add(study, uint16(150), uint8(20), "x\n# %% [raw]\n### %%\n")
	f.Add(`{"cells":[{"cell_type":"raw","source":["\ud83d","a\r\n\r"] } ] }`, uint16(140), uint8(1), "\u2028\t")
	f.Add(`{"cells":[{"cell_type":"code","source":""},{"source":[],"cell_type":"code"}],"nbformat_minor":5}`, uint16(0), uint8(255), "")
	f.Fuzz(func(t *testing.T, text string, at uint16, length uint8, inserted string) {
		book, err := Parse([]byte(text))
		if err != nil {
			return
		}
		script := book.Script()
		if same := book.Update(script, nil).JSON; string(same) != text {
			t.Fatalf("with no change, %q became %q", text, same)
		}
		start := min(int(at), len(script))
		changed := bytes.ToValidUTF8(slices.Concat(script[:start], []byte(inserted), script[min(start+int(length), len(script)):]), nil)
		if bytes.IndexByte(changed, 0) >= 0 {
			return
		}
		after := parsed(t, string(book.Update(changed, nil).JSON))
		if !slices.Equal(after.cells, cellsOf(changed)) {
			t.Fatalf("%q was stored as %q", changed, after.cells)
		}
		// All that lies outside the cells is as it was.
		after.list.Elements, after.list.AfterExtra, book.list.Elements, book.list.AfterExtra = nil, nil, nil, nil
		if !bytes.Equal(after.root.Pack(), book.root.Pack()) {
			t.Fatalf("%q became %q", book.root.Pack(), after.root.Pack())
		}
	})
}
