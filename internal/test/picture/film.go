package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const description = "The signoff demo: nine pages are copied to twelve regions and translated. The French approver approves some, " +
	"corrects one and rejects one whose discount is wrong. The author fixes it, and the campaign goes live everywhere."

// A film is frames of equal length, each the SVG of the screen's rows.
type film struct {
	frames [][]string
	poster int // the frame for viewers that do not animate
}

// svg writes each distinct row once, with the times at which it shows. It uses SMIL, which needs no script and so works in an <img>.
func (f film) svg() string {
	var b strings.Builder
	w, h := columns*cellWidth+2*margin, rows*cellHeight+2*margin
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-size="15" fill="%s" `+
		`font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">`+"\n", w, h, ink)
	fmt.Fprintf(&b, "<title>%s</title>\n"+`<rect width="%d" height="%d" rx="10" fill="%s"/>`+"\n", description, w, h, paper)
	for y := range rows {
		fmt.Fprintf(&b, `<g transform="translate(%d %d)">`+"\n", margin, margin+y*cellHeight+baseline)
		written := []string{""}
		for _, frame := range f.frames {
			if row := frame[y]; !slices.Contains(written, row) {
				written = append(written, row)
				b.WriteString(f.animate(y, row))
			}
		}
		b.WriteString("</g>\n")
	}
	return b.String() + "</svg>\n"
}

// animate shows a row in the frames that have it.
func (f film) animate(y int, row string) string {
	display := map[bool]string{true: "inline", false: "none"}
	var values, times []string
	for i, frame := range f.frames {
		if shown := frame[y] == row; i == 0 || shown != (f.frames[i-1][y] == row) {
			values, times = append(values, display[shown]), append(times, fmt.Sprintf("%.4g", float64(i)/float64(len(f.frames))))
		}
	}
	return fmt.Sprintf(`<g display="%s"><animate attributeName="display" values="%s" keyTimes="%s" dur="%gs" calcMode="discrete" repeatCount="indefinite"/>%s</g>`+"\n",
		display[f.frames[f.poster][y] == row], strings.Join(values, ";"), strings.Join(times, ";"), (time.Duration(len(f.frames)) * frameTime).Seconds(), row)
}
