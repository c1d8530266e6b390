package sidebyside

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// widthOf is the count of cells that s takes in a terminal.
func widthOf(s string) (width int) {
	for state := -1; s != ""; {
		var cluster string
		var cells int
		cluster, s, cells, state = uniseg.FirstGraphemeClusterInString(s, state)
		width += clusterWidth(cluster, cells)
	}
	return width
}

// clusterWidth corrects for the scripts of India, where terminals give a cell
// to each letter and to each vowel sign that stands beside one.
func clusterWidth(cluster string, cells int) int {
	indic := 0
	for _, r := range cluster {
		if r >= 0x900 && r < 0xE00 && !unicode.Is(unicode.Mn, r) {
			indic++
		}
	}
	if indic > 0 {
		return indic
	}
	return cells
}

func pad(s string, width int) string { return s + strings.Repeat(" ", max(width-widthOf(s), 0)) }

// wrap breaks text where Unicode allows a break, and inside a word that is too
// long for any line. At width 0 it breaks only where the text does.
func wrap(text string, width int) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		if width == 0 {
			lines = append(lines, paragraph)
			continue
		}
		var line strings.Builder
		used := 0
		flush := func() {
			lines = append(lines, strings.TrimRight(line.String(), " "))
			line.Reset()
			used = 0
		}
		for state := -1; paragraph != ""; {
			var word string
			word, paragraph, _, state = uniseg.FirstLineSegmentInString(paragraph, state)
			if used > 0 && used+widthOf(strings.TrimRight(word, " ")) > width {
				flush()
			}
			for g := uniseg.NewGraphemes(word); g.Next(); {
				cells := clusterWidth(g.Str(), g.Width())
				if used > 0 && used+cells > width && g.Str() != " " {
					flush()
				}
				line.WriteString(g.Str())
				used += cells
			}
		}
		flush()
	}
	return lines
}
