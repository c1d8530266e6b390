package tui

import (
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
)

const left, pageDown = "\x1b[D", "\x1b[6~"

// table makes the rows of a table from lines of "source=target|source=target". A cell with no "=" is code.
func table(number int, lines ...string) (rows []desk.Row) {
	for y, l := range lines {
		for x, cell := range strings.Split(l, "|") {
			source, target, isProse := strings.Cut(cell, "=")
			r := row(desk.Cell, source, target)
			if !isProse {
				code := desk.Text{{Text: "`" + cell + "`", Code: true}}
				r = desk.Row{Kind: desk.Verbatim, Source: code, Target: code, AsRead: desk.Text{{Text: cell, Code: true}}, Editable: code.String()}
			}
			r.Place = &desk.Place{Table: number, Row: y, Column: x, Header: y == 0}
			rows = append(rows, r)
		}
	}
	return rows
}

func prices(number int) []desk.Row {
	rows := table(number, "Code=Code|Tent=Tente|Good for=Idéale pour|Price=Prix",
		"T-1|Ridge=Crête|Two people who carry all that they need=Deux personnes qui portent tout leur matériel|From €59=Dès 69 €",
		"T-2|Valley=Vallée|A family=Une famille|From €129=Dès 129 €")
	rows[7] = checked(rows[7], "number", desk.Block, "€59 is missing, €69 is new")
	return rows
}

func linked(r desk.Row, source, target string) desk.Row {
	r.Source = append(r.Source, desk.Span{Text: "guide", Link: true}, desk.Span{Text: source, URL: true})
	r.Target = append(r.Target, desk.Span{Text: "guide", Link: true}, desk.Span{Text: target, URL: true})
	r.AsRead = r.Target[:len(r.Target)-1]
	return r
}

// guide is a page of twenty sections, each with a table, and over 3,000 words a side.
func guide() desk.Review {
	var rows []desk.Row
	for n := range 20 {
		heading := row(desk.Heading, "Part "+itoa(n+1), "Partie "+itoa(n+1))
		heading.Depth = 2
		rows = append(rows, heading, linked(row(desk.Paragraph, "Read the ", "Lisez le "),
			"https://example.com/en/help/tents/pitching-in-wind?from=sale", "https://example.com/fr/help/tents/pitching-in-wind?from=sale"))
		rows = append(rows, prices(n)...)
		for p := range 5 {
			step := " (" + itoa(n+1) + "." + itoa(p+1) + ")"
			rows = append(rows, row(desk.Paragraph,
				"Pitch the tent on level ground with its back to the wind, peg out the four corners first, and only then raise the poles."+step,
				"Montez la tente sur un sol plat, dos au vent, plantez d'abord les quatre coins, et dressez seulement ensuite les arceaux."+step))
		}
	}
	rows[13*19+12] = row(desk.Cell, "Winter camps", "Bivouacs d’hiver très EXPOSÉS")
	rows[13*19+12].Place = &desk.Place{Table: 13, Row: 2, Column: 2}
	return page("guide", "Guide des tentes", rows...)
}

func guideDesk() *memoryDesk { return newDesk(guide(), warned()) }

func rewrittenDesk() *memoryDesk {
	r := row(desk.Paragraph, "Our boots keep your feet dry in any weather.", "Nos chaussures gardent vos pieds au sec par tous les temps.")
	r.Changed, r.TargetDiff = true, worddiff.Text(words("Ces bottes gardent les pieds au chaud par tous les froids."), r.Target)
	rows := slices.Concat([]desk.Row{r, row(desk.Paragraph, "Made to last.", "Faites pour durer.")}, prices(0))
	p := page("boots", "Chaussures", rows...)
	p.Compared, p.Round = true, 2
	return newDesk(p)
}

func wideTablesDesk() *memoryDesk {
	narrow := table(0, "Size=サイズ|Price=価格", "Small=小さめ|€59=59ユーロ", "Large=大きめ|€79=79ユーロ")
	wide := table(1, strings.Repeat("Availability=在庫状況の確認|", 7)+"Delivery=配送", strings.Repeat("In most stores=ほとんどの店舗|", 7)+"Two days=二日以内")
	p := page("sizes", "サイズ表", slices.Concat(narrow, wide)...)
	p.Item.Region, p.Item.Language = "ja", "ja"
	return newDesk(p)
}

func TestSearchFindsAWordInATableWhateverItsCaseAndAccents(t *testing.T) {
	use(t, guideDesk(), func(term *terminal) {
		term.press(enter)
		term.shows("/ search", "check 1 of 20")
		term.press("/d'hiver tres exposes")
		term.shows("EXPOSÉS", "match 1 of 1", "Partie 14")
		term.press(esc)
		term.shows("check 1 of 20")
		term.press("/winter", enter, "e")
		term.shows("› Bivouacs d’hiver")
		term.press(esc, "/part 2", enter)
		term.shows("match 2 of 2")
		term.press("n")
		term.shows("match 1 of 2")
		term.press("N", esc, "n")
		term.shows("check 20 of 20")
		term.press("/zebra")
		term.shows("no match")
	})
}

func TestSearchLooksInFoldsAddressesAndTallRows(t *testing.T) {
	use(t, rewrittenDesk(), func(term *terminal) {
		term.press(enter)
		term.lacks("Faites pour durer")
		term.press("/to last", enter, esc)
		term.shows("Faites pour durer")
	})
	use(t, guideDesk(), func(term *terminal) {
		term.resize(200, 40)
		term.press(enter)
		term.lacks("from=sale")
		term.press("/from=sale")
		term.shows("pitching-in-wind?from=sale")
	})
	tall := strings.Repeat("line\n", 80) + "needle\n" + strings.Repeat("line\n", 80)
	use(t, newDesk(page("code", "Code", row(desk.Paragraph, tall, tall))), func(term *terminal) {
		term.press(enter, "/NEEDLE", enter)
		term.shows("needle")
	})
}

func TestCellsAreSelectedByKeyAndByClick(t *testing.T) {
	use(t, guideDesk(), func(term *terminal) {
		term.press(enter)
		term.shows("▸ Dès 69 €", "↳ Prix", "€59 is missing")
		term.press("j")
		term.shows("▸ Dès 129 €", "✗ Dès 69 €")
		term.press("\t", "k")
		term.shows("▸ T-2")
		term.pointAt("Crête", 0)
		term.press("e")
		term.shows("› Crête")
	})
}

func TestTablesStayStraightAtEveryWidth(t *testing.T) {
	for _, d := range []func() *memoryDesk{guideDesk, wideTablesDesk} {
		b := newBench(t, d(), 80, 24)
		for width := minWidth; width < 220; width += 7 {
			s := b.review.rowLayout(width)
			for i := range 20 {
				if s.grid(s.blocks[i]) == nil {
					continue
				}
				for _, l := range s.draw(i) {
					if cells.Width(strings.TrimRight(l.String(), " ")) > width {
						t.Fatalf("wider than %d: %q", width, l)
					}
				}
			}
		}
	}
}

func TestHeadingsCanBeJumpedTo(t *testing.T) {
	use(t, guideDesk(), func(term *terminal) {
		term.press(enter, "]]")
		term.shows("▌ Part 3")
		term.press("[")
		term.shows("▌ Part 2")
		term.press("#", "G", enter)
		term.shows("▌ Part 20")
	})
}

func TestThePlaceIsKept(t *testing.T) {
	d := guideDesk()
	use(t, d, func(term *terminal) {
		term.press(enter, "/(9.3)", enter, esc)
		was := term.screen()
		term.press(right, left)
		if term.screen() != was {
			t.Fatalf("after the next page and back:\n%s\nwant:\n%s", term.screen(), was)
		}
		for _, size := range []Size{{200, 50}, {50, 16}, {80, 24}} {
			term.resize(size.Width, size.Height)
			term.shows("(9.3)")
		}
		newer := guide()
		newer.Rows = slices.Insert(newer.Rows, 2, slices.Repeat([]desk.Row{row(desk.Paragraph, "New.", "Nouveau.")}, 30)...)
		d.change(func() { d.end("1", desk.End{Refusal: desk.OutOfDate, Message: "it changed", Next: d.add(newer)}) })
		term.wait(2 * time.Second)
		term.shows("This is a new version", "(9.3)")
	})
}

func TestPagingSkipsNothing(t *testing.T) {
	use(t, guideDesk(), func(term *terminal) {
		term.press(enter, "g")
		var seen strings.Builder
		for range 8 {
			seen.WriteString(term.screen())
			term.press(pageDown)
		}
		for p := range 10 {
			if step := "(" + itoa(p/5+1) + "." + itoa(p%5+1) + ")"; !strings.Contains(seen.String(), step) {
				t.Errorf("%s was never shown", step)
			}
		}
	})
}

func TestAWordThatBeginsWithAViewsKeyDecidesNothing(t *testing.T) {
	d := newDesk(clean(2)...)
	use(t, d, func(term *terminal) {
		term.press(enter, "danke")
		term.wait(10 * time.Second)
		term.decided(d, "")
	})
}

// BenchmarkReading times a key and its frame on a page of 3,000 words with tables.
func BenchmarkReading(b *testing.B) {
	for _, keys := range []struct{ name, before, repeated string }{
		{"down", "", strings.Repeat("j", 150) + "g"}, {"check", "", "n"}, {"heading", "", strings.Repeat("]", 19) + "g"},
		{"addresses", "", "x"}, {"match", "/vallee\r", "n"}, {"search", "", "/bivouac\x1b"},
	} {
		for _, size := range []Size{{80, 24}, {200, 50}} {
			b.Run(keys.name+"/"+itoa(size.Width), func(b *testing.B) {
				screen := newBench(b, guideDesk(), size.Width, size.Height)
				press := func(key byte) {
					if key < ' ' {
						screen.run(tea.KeyMsg{Type: tea.KeyType(key)})
					} else {
						screen.press(rune(key))
					}
				}
				for _, key := range []byte(enter + keys.before) {
					press(key)
				}
				for i := 0; b.Loop(); i++ {
					press(keys.repeated[i%len(keys.repeated)])
				}
			})
		}
	}
}
