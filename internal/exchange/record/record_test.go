package record

import (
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
	}
}

func TestABrokenLineIsNamed(t *testing.T) {
	for _, line := range []string{`{"page":"/fr/a`, `approved`, `{}`, `{"page":"/../a.md"}`, `{"page":"/a.md","live":{"files":{"../key":""}}}`} {
		err := Entries{}.parse("fr", []byte("\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), ".approvals/fr.jsonl:2: ") {
			t.Errorf("%s: %v", line, err)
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
