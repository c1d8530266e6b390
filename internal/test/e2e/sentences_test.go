package e2e

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// marker is a translator whose words no page has, so that none counts as kept.
const marker = `tee -a "asked-$SIGNOFF_TARGET" | sed -E 's/([A-Za-z]{4,})/\1q/g'`

// wordRuns matches a character of a script that has no spaces, or another word.
var wordRuns = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{Latin}\p{Cyrillic}\p{Hangul}\p{Devanagari}\p{Bengali}\p{Arabic}]+`)

// lettersKept returns how many of a page's letters are in words that a later version still has, and how many it had.
func lettersKept(was, now string) (kept, all int) {
	left := map[string]int{}
	for _, word := range wordRuns.FindAllString(now, -1) {
		left[word]++
	}
	for _, word := range wordRuns.FindAllString(was, -1) {
		all += utf8.RuneCountInString(word)
		if left[word]--; left[word] >= 0 {
			kept += utf8.RuneCountInString(word)
		}
	}
	return kept, all
}

// SIGNOFF_REPLAY names another build of the program to measure, such as the last release.
func TestTheGlossarysEditsKeepPeoplesWording(t *testing.T) {
	t.Parallel()
	corpus := story{&sitetest.Site{TB: t, Dir: testenv.Corpus(t, "glossary")}}
	s := bareStory(t)
	run, other := func(command string) { s.Must(command) }, os.Getenv("SIGNOFF_REPLAY")
	if other != "" {
		run = func(command string) { s.shell(other + " --as ops " + command) }
	}
	settings := "language: en\nlayout:\n  master: content/en/{page}.{ext}\n  region: content/{region}/{page}.{ext}\ngroups: {admins: [ops]}\n" +
		"translator: marker\ntranslators:\n  marker: {type: command, command: [sh, marker.sh]}\nregions:\n"
	for _, region := range glossaryRegions {
		settings += "  " + region + ": {approvers: ops}\n"
	}
	s.Write("signoff.yaml", settings)
	s.Write("marker.sh", marker)
	edits, copies := map[string]string{}, map[string]string{}
	for name, before := range corpus.tree("edits") {
		if dir, file := path.Split(name); file == "before.md" {
			page := strings.TrimSuffix(dir[2:], "/") + ".md"
			edits[page] = corpus.Read("edits/" + dir + "after.md")
			s.Write("content/en/"+page, before)
		}
	}
	for name, text := range corpus.tree("content") {
		if edits[path.Base(name)] != "" && path.Dir(name) != "en" {
			copies["content/"+name] = text
			s.Write("content/"+name, text)
		}
	}
	run("init")
	run("adopt")
	for page, after := range edits {
		s.Write("content/en/"+page, after)
	}
	run("sync")

	var kept, all, sent, keptOfShortened, allOfShortened int
	for name, was := range copies {
		k, n := lettersKept(was, s.Read(name))
		kept, all = kept+k, all+n
		if page := path.Base(name); page == "cloud-computing.md" || page == "virtual-machine.md" {
			keptOfShortened, allOfShortened = keptOfShortened+k, allOfShortened+n
		}
	}
	for _, region := range glossaryRegions {
		sent += utf8.RuneCountInString(strings.ReplaceAll(s.Read("asked-"+region), "\n", ""))
	}
	t.Logf("%d copies keep %d of %d letters (%.1f%%), and those of the two small cuts %d of %d; %d characters were sent",
		len(copies), kept, all, 100*float64(kept)/float64(all), keptOfShortened, allOfShortened, sent)
	if other == "" && (len(copies) != 71 || kept*1000 < all*925 || sent > 12500) {
		t.Error("less is kept, or more is sent, than the manual says")
	}
}
