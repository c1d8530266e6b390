package merge

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/signoff/signoff/internal/test/testenv"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil { // the command line still overrides
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A writer makes and edits Markdown as text, knowing nothing of how the merge
// cuts it. Whatever it writes carries a mark of its own, such as @17@, by which
// it can be found in any version.
type writer struct {
	*rapid.T
	marks int
}

var (
	vocabulary = strings.Fields("boots hats wool sale warm winter free delivery sunday price new stock order today returns leather")
	mark       = regexp.MustCompile(`@\d+@`)
)

func (w *writer) below(n int) int { return rapid.IntRange(0, n-1).Draw(w.T, "n") }

func (w *writer) mark() string {
	w.marks++
	return fmt.Sprintf("@%d@", w.marks)
}

func (w *writer) sentence() string {
	var words []string
	for range 3 + w.below(6) {
		words = append(words, vocabulary[w.below(len(vocabulary))])
	}
	words[1] = fmt.Sprintf([]string{"%s", "%s", "**%s**", "[%s](/to/)", "`%s`", `[%s](/to/ "go")`}[w.below(6)], words[1])
	return strings.Join(words, " ") + " " + w.mark()
}

func (w *writer) block() string {
	switch w.below(8) {
	case 0:
		return "## " + w.sentence()
	case 1:
		return "- " + w.sentence() + "\n- " + w.sentence()
	case 2:
		return "| " + w.sentence() + " | stock |\n|---|---|\n| " + w.sentence() + " | yes |"
	case 3:
		return "```\nrun " + w.mark() + "\n```"
	case 4:
		return "> " + w.sentence()
	}
	return w.sentence()
}

func (w *writer) page() string {
	blocks := []string{"---\ntitle: sale " + w.mark() + "\nlang: en\ncampaignId: week " + w.mark() + "\n---"}
	for range 2 + w.below(7) {
		blocks = append(blocks, w.block())
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func (w *writer) edit(src string) string {
	blocks := strings.Split(strings.TrimSuffix(src, "\n"), "\n\n")
	i := w.below(len(blocks))
	lines := strings.Split(blocks[i], "\n")
	last := lines[len(lines)-1]
	switch op := w.below(8); {
	case op == 0:
		blocks = slices.Insert(blocks, i+1, w.block())
	case op == 1 && i > 0:
		blocks = slices.Delete(blocks, i, i+1)
	case op == 2 && i > 0:
		moved := blocks[i]
		blocks = slices.Delete(blocks, i, i+1)
		blocks = slices.Insert(blocks, 1+w.below(len(blocks)), moved)
	case op == 3 && strings.HasPrefix(last, "- "):
		blocks[i] = strings.Join(slices.Insert(lines, w.below(len(lines)+1), "- "+w.sentence()), "\n")
	case op == 3 && strings.HasPrefix(last, "| "):
		blocks[i] += "\n| " + w.sentence() + " | yes |"
	case op == 4 && (strings.HasPrefix(last, "- ") && len(lines) > 1 || strings.HasPrefix(last, "| ") && len(lines) > 3):
		blocks[i] = strings.Join(lines[:len(lines)-1], "\n")
	case op == 5 && strings.HasPrefix(last, "## "):
		blocks[i] = "#" + blocks[i]
	case op == 6 && strings.Contains(blocks[i], "(/to/"):
		blocks[i] = strings.Replace(blocks[i], "(/to/", "(/to/there/", 1)
	default:
		if marks := mark.FindAllString(blocks[i], -1); marks != nil {
			at := marks[w.below(len(marks))]
			blocks[i] = strings.Replace(blocks[i], at, at+" more "+w.mark(), 1)
		}
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func (w *writer) edits(src string) string {
	for range 1 + w.below(3) {
		src = w.edit(src)
	}
	return src
}

var french = Target{Name: "page.md", Language: "fr"}

func translated(t tester, src string) Copy {
	c, err := New(parse(t, "page.md", src), french)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return shout(c, french)
}

func roll(t tester, c Copy, src string) Copy {
	next, _, err := Roll(c, parse(t, "page.md", src), french)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return stored(t, shout(next, french))
}

func TestACopyThatNobodyEditsFollowsItsMasterExactly(t *testing.T) {
	testenv.Slow(t)
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t}
		master := w.page()
		c := translated(t, master)
		for range 3 {
			old := master
			master = w.edits(master)
			c = roll(t, c, master)
			if got, want := string(c.Page.Source), string(translated(t, master).Page.Source); got != want || len(Flags(c)) > 0 {
				t.Fatalf("from\n%s\ngot\n%s\nwant\n%s\nflags %v", old, got, want, Flags(c))
			}
		}
	})
}

func TestNoLocalEditIsLostAndNoUntouchedSegmentChanges(t *testing.T) {
	testenv.Slow(t)
	rolls, held := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t}
		master := w.page()
		history := []Copy{translated(t, master)}
		var written []string // by the region
		for range 3 {
			first := w.marks
			saved := w.edits(string(history[0].Page.Source))
			for n := first; n < w.marks; n++ {
				written = append(written, fmt.Sprintf("@%d@", n+1))
			}
			before := stored(t, Saved(parse(t, "page.md", saved), "ana", history))
			old := master
			master = w.edits(master)
			after := roll(t, before, master)
			history = append([]Copy{after, before}, history...)
			if w.below(2) == 0 {
				history[0] = Accepted(after)
			}
			rolls++
			if after.Lineage.Outdated && !before.Lineage.Outdated {
				held++
			}

			merged, flagged := string(after.Page.Source), len(Flags(after)) > 0
			fail := func(format string, args ...any) {
				t.Fatalf("%s\nmaster was\n%s\nand is\n%s\ncopy was\n%s\nand is\n%s\n%v", fmt.Sprintf(format, args...), old, master, saved, merged, Flags(after))
			}
			for _, m := range written {
				if strings.Count(merged, m) != strings.Count(saved, m) {
					fail("the local edit %s was lost or doubled", m)
				}
			}
			for _, m := range mark.FindAllString(master, -1) {
				isNew, had, has := !strings.Contains(old, m), strings.Contains(saved, m), strings.Count(merged, m)
				switch {
				case has > 1 && strings.Count(saved, m) < has && !flagged:
					fail("%s was doubled", m)
				case has == 0 && (isNew || had) && !flagged:
					fail("the master's %s was dropped silently", m)
				case has > 0 && !isNew && !had && strings.Contains(old, lineWith(master, m)+"\n"):
					fail("%s was deleted locally and came back", m)
				}
			}
			for i := range before.Page.Segments {
				raw := before.Page.Raw(i)
				m := mark.FindString(raw)
				if m != "" && lineWith(old, m) == lineWith(master, m) && !strings.Contains(merged, raw) && lineWith(old, m) != "" {
					fail("the untouched segment %q changed", raw)
				}
			}
		}
	})
	// Keeping the bytes satisfies all of the above, so it must stay the exception.
	t.Logf("%d of %d rollouts kept the bytes", held, rolls)
	if held*20 > rolls {
		t.Error("too many rollouts gave up")
	}
}

func lineWith(src, mark string) string {
	for line := range strings.SplitSeq(src, "\n") {
		if strings.Contains(line, mark) {
			return line
		}
	}
	return ""
}
