package record

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTheNewestLineAboutAPageCounts(t *testing.T) {
	const (
		older = `{"page":"/fr/a.md","live":{"revision":"one","basis":"review","by":["fr1"]},"time":"2026-01-01T00:00:00Z","store":"x"}`
		newer = `{"page":"/fr/a.md","live":{"revision":"two","basis":"review","by":["fr1"]},"time":"2026-01-02T00:00:00Z","store":"y"}`
	)
	for name, file := range map[string]string{
		"in order":         older + "\n\n" + newer + "\n",
		"merged":           newer + "\n" + older,
		"saved on Windows": "\ufeff" + newer + "\r\n\r\n" + older + "\r\n",
		"in conflict":      "<<<<<<< HEAD\n" + newer + "\n=======\n" + older + "\n>>>>>>> theirs\n",
		"with a bare line": newer + "\n" + `{"page":"/fr/a.md","store":"z"}`,
	} {
		all := Entries{}
		if err := all.parse("fr", []byte(file)); err != nil || len(all) != 1 || all["/fr/a.md"].Live.Revision != "two" {
			t.Errorf("%s: %+v, %v", name, all, err)
		}
		if sheet, err := newSheet("fr", []byte(file)); err != nil || string(sheet.format()) != newer+"\n\n" {
			t.Errorf("%s, as a sheet: %+v, %v", name, sheet, err)
		}
	}
}

func TestABrokenLineIsNamed(t *testing.T) {
	for _, line := range []string{`{"page":"/fr/a`, `approved`, `{}`, `{"page":"/../a.md"}`, `{"page":"/a.md","live":{"files":{"../key":""}}}`} {
		sheet, inSheet := newSheet("fr", []byte("\n"+line))
		if inSheet == nil {
			_, _, inSheet = sheet.Get(sheet.Pages()[0])
		}
		for _, err := range []error{Entries{}.parse("fr", []byte("\n"+line)), inSheet} {
			if err == nil || !strings.HasPrefix(err.Error(), ".approvals/fr.jsonl:2: ") {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
}

func TestEntriesAreReadAsTheyWereWritten(t *testing.T) {
	at := time.Date(2026, 1, 2, 9, 0, 0, 0, time.UTC)
	want := Entry{Page: "/fr/<été>.md", Time: at, Next: &Release{Revision: "one", Basis: "review", By: []string{"fr1"}, From: at}}
	data, err := Entries{want.Page: want}.Format()
	got := Entries{}
	if err != nil || got.parse("fr", data) != nil || !got[want.Page].Approves(want) {
		t.Errorf("%s was read as %+v, %v", data, got, err)
	}
}

func TestASheetKeepsItsLinesInOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	want := map[string]string{}
	var file []byte
	for round := range 30 {
		sheet, err := newSheet("fr", file)
		if err != nil {
			t.Fatal(err)
		}
		for range rng.IntN(6) {
			e := Entry{Page: fmt.Sprintf("/fr/%s%d.md", []string{"", `"`, "é", "a b", "\u2028"}[rng.IntN(5)], rng.IntN(8)), Store: fmt.Sprint(round)}
			if was, listed, err := sheet.Get(e.Page); err != nil || listed != (want[e.Page] != "") || was.Store != want[e.Page] {
				t.Fatalf("%s has %+v, %v; want the store %q", e.Page, was, err, want[e.Page])
			}
			want[e.Page] = e.Store
			if err := sheet.Set(e); err != nil {
				t.Fatal(err)
			}
		}
		file = sheet.format()
	}
	var pages []string
	for l := range linesOf(file) {
		e, err := l.decode("fr")
		if err != nil || e.Store != want[e.Page] {
			t.Errorf("line %d is %+v, %v", l.number, e, err)
		}
		pages = append(pages, e.Page)
	}
	if !slices.Equal(pages, slices.Sorted(maps.Keys(want))) {
		t.Errorf("the file has %q", pages)
	}
}
