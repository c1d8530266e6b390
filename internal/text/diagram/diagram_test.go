package diagram

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
)

var rework = desk.Model{
	Nodes: []desk.Node{
		{ID: "start", Type: "start", Title: "Start"},
		{ID: "review", Type: "participant", Title: "Review", Detail: "asks editors"},
		{ID: "fix", Type: "participant", Title: "Fix", Detail: "asks initiator"},
		{ID: "both", Type: "and-split", Title: "AND_SPLIT"},
		{ID: "publish", Type: "process", Title: "Publish", Detail: "runs publish", Stage: "Live"},
		{ID: "push", Type: "process", Title: "Push", Detail: "runs Cdn", Unbound: true},
		{ID: "join", Type: "and-join"},
		{ID: "end", Type: "end", Title: "End"},
	},
	Transitions: []desk.Transition{
		{From: "start", To: "review"}, {From: "review", To: "both", Label: "approve"}, {From: "review", To: "fix", Label: "reject"},
		{From: "fix", To: "review"}, {From: "both", To: "publish"}, {From: "both", To: "push"},
		{From: "publish", To: "join"}, {From: "push", To: "join"}, {From: "join", To: "end"},
	},
}

func TestText(t *testing.T) {
	const want = `
    ○    Start
    │
▶ ╭▸■    Review   asks editors
  │ ├─╮    reject ↓
  │ │ ■  Fix      asks initiator
  ╰─│─╯    ↑ back to Review
    ▾      approve ↓
    ◆    All at once
    ├─╮
    │ □  Publish  runs publish [Live]
    │ │
    □ │  Push     UNBOUND: runs Cdn
    ├─╯
    ◆    When all are done
    │
    ●    End
`
	if got := "\n" + Text(rework, []string{"review"}, 80); got != want {
		t.Errorf("got%s", got)
	}
}

func TestAnyGraphIsDrawnWithinItsWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var m desk.Model
		text := rapid.StringOfN(rapid.RuneFrom([]rune("ab -語\n\x1b")), 0, 50, -1)
		count := rapid.IntRange(1, 9).Draw(t, "nodes")
		for i := range count {
			m.Nodes = append(m.Nodes, desk.Node{ID: fmt.Sprint(i), Type: "process", Title: text.Draw(t, "title"), Detail: text.Draw(t, "detail")})
		}
		id := rapid.Map(rapid.IntRange(0, count-1), func(i int) string { return fmt.Sprint(i) })
		for range rapid.IntRange(0, 14).Draw(t, "transitions") {
			m.Transitions = append(m.Transitions, desk.Transition{From: id.Draw(t, "from"), To: id.Draw(t, "to"), Label: text.Draw(t, "label")})
		}
		width := rapid.IntRange(20, 100).Draw(t, "width")
		for line := range strings.SplitSeq(Text(m, nil, width), "\n") {
			if cells.Width(line) > width || strings.Contains(line, "\x1b") {
				t.Fatalf("%q is not plain text within %d columns", line, width)
			}
		}
		if got := Text(m, []string{"0"}, 200); strings.Count(got, "□") != count || strings.Count(got, here) != 1 {
			t.Fatalf("not every step is drawn once:\n%s", got)
		}
	})
}

func TestMermaidKeepsTitlesAsText(t *testing.T) {
	got := Mermaid(desk.Model{
		Nodes:       []desk.Node{{ID: "a b", Type: "process", Title: "\"]\n<b>*été*", Unbound: true}, {ID: "end", Type: "end"}},
		Transitions: []desk.Transition{{From: "a b", To: "end", Label: "a|b %%"}},
	})
	const want = `flowchart TD
    n0["#34;#93; #60;b#62;#42;été#42; (unbound)"]
    n1(["end"])
    n0 -->|"a#124;b #37;#37;"| n1
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}
