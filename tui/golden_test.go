package tui

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
)

var update = flag.Bool("update", false, "rewrite the golden frames and the key table in the docs")

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("go test ./tui -update would change:\n%s", udiff.Unified(path, "now", string(want), got))
	}
}

var scenes = []struct {
	name string
	desk func() *memoryDesk
	keys []string
}{
	{"inbox", busyDesk, nil},
	{"inbox-filtered", busyDesk, []string{"/re"}},
	{"inbox-empty", func() *memoryDesk { return newDesk() }, nil},
	{"inbox-japanese", func() *memoryDesk { return newDesk(manyScripts()[:2]...) }, nil},
	{"inbox-arabic", func() *memoryDesk { return newDesk(arabic(), warned()) }, nil},
	{"inbox-loading", func() *memoryDesk {
		d := newDesk()
		d.delay["Inbox"] = 20 * time.Second
		return d
	}, nil},
	{"inbox-offline", func() *memoryDesk {
		d := newDesk()
		d.broken = errors.New("connection refused")
		return d
	}, nil},
	{"inbox-problem", func() *memoryDesk {
		d := newDesk(takeDown())
		d.problems = []string{`signoff.yaml:14: unknown key "aprovers"; did you mean "approvers"?`}
		return d
	}, nil},
	{"review", busyDesk, []string{enter}},
	{"review-again", busyDesk, []string{"jj", enter}},
	{"review-parent", followersDesk, []string{enter}},
	{"owed", operatorsDesk, []string{"2", "w"}},
	{"reject-to-translator", agencysDesk, []string{"r", "\x14"}},
	{"report", operatorsDesk, []string{"2", "$"}},
	{"review-raw", busyDesk, []string{enter, "v"}},
	{"read-table", guideDesk, []string{enter}},
	{"read-wide-tables", wideTablesDesk, []string{enter}},
	{"read-search", guideDesk, []string{enter, "/expose"}},
	{"read-outline", guideDesk, []string{enter, "#"}},
	{"read-as-reader", guideDesk, []string{enter, "f"}},
	{"read-rewritten", rewrittenDesk, []string{enter, "c"}},
	{"read-clean", rewrittenDesk, []string{enter, up, "d"}},
	{"group", groupDesk, nil},
	{"group-opened", groupDesk, []string{"=j-"}},
	{"familiar", familiarDesk, []string{enter}},
	{"override", busyDesk, []string{"a"}},
	{"reject", busyDesk, []string{enter, "rThe discount is 30%"}},
	{"edit", busyDesk, []string{"e"}},
	{"edit-hints", wordingDesk, []string{enter, "e"}},
	{"use-term", wordingDesk, []string{enter, "I"}},
	{"find", wordingDesk, toPreview[:4]},
	{"replace", wordingDesk, append(toPreview[:len(toPreview):len(toPreview)], " ")},
	{"threads", discussedDesk, []string{enter}},
	{"comment", discussedDesk, []string{enter, "G", "C", "Dimanche ?", ctrlS, "k", "C", "Merci."}},
	{"returns", authorsDesk, nil},
	{"resubmit", authorsDesk, []string{enter, "S"}},
	{"bulk-ask", busyDesk, []string{"*a"}},
	{"bulk-report", busyDesk, []string{"*ay"}},
	{"campaigns", busyDesk, []string{"2", right}},
	{"campaigns-held", operatorsDesk, []string{"2", right, right}},
	{"campaigns-move", operatorsDesk, []string{"2", right, right, "M"}},
	{"grid-site", manualDesk, []string{"2", right}},
	{"grid-nudge", manualDesk, []string{"2", right, "n", enter}},
	{"grid-reassign", manualDesk, []string{"2", right, "D"}},
	{"problems", manualDesk, []string{"!"}},
	{"problems-ask", manualDesk, []string{"!", enter}},
	{"review-appointment", operatorsDesk, []string{"j", enter}},
	{"jobs", operatorsDesk, []string{"3", "hh"}},
	{"job-report", operatorsDesk, []string{"3", "hh", enter, "jj"}},
	{"tools", operatorsDesk, []string{"3", "h", enter}},
	{"inbox-stranger", func() *memoryDesk {
		d := newDesk()
		d.person, d.stranger = "jdoe", true
		return d
	}, nil},
	{"activity", livelyDesk, []string{"i", "j"}},
	{"campaign-live", finishedDesk, nil},
	{"inbox-urgent", urgentDesk, []string{"j", "j", "k"}},
	{"sort", urgentDesk, []string{"s"}},
	{"snooze", busyDesk, []string{"z"}},
	{"decided", decidedDesk, []string{"Y"}},
	{"withdraw", decidedDesk, []string{"Y", "X"}},
	{"history", busyDesk, []string{"H"}},
	{"workflows", adminDesk, []string{"3"}},
	{"instance", adminDesk, []string{"3", enter}},
	{"models", busyDesk, []string{"3n"}},
	{"start", busyDesk, []string{"3nj" + enter + enter + "fr1, "}},
	{"failure", errandsDesk, nil},
	{"routes", errandsDesk, []string{"jm"}},
	{"form", errandsDesk, []string{"jjaSummer" + enter + down}},
	{"delegate", busyDesk, []string{"D"}},
	{"marked", busyDesk, []string{"j "}},
	{"help-campaigns", operatorsDesk, []string{"2?"}},
	{"away", busyDesk, []string{"A", "fr2" + enter}},
	{"notices", busyDesk, []string{"4"}},
	{"help", busyDesk, []string{"?"}},
}

func TestGoldenFrames(t *testing.T) {
	for _, scene := range scenes {
		t.Run(scene.name, func(t *testing.T) {
			for _, size := range []Size{{80, 24}, {160, 40}} {
				use(t, scene.desk(), func(term *terminal) {
					term.resize(size.Width, size.Height)
					term.press(scene.keys...)
					golden(term.T, filepath.Join("testdata", fmt.Sprintf("%s.%dx%d.txt", scene.name, size.Width, size.Height)), term.screen()+"\n")
				})
			}
		})
	}
}
