package tui

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

func (d *memoryDesk) Owed(ctx context.Context, _ string) ([]desk.Owed, error) {
	return answer(ctx, d, "Owed", func() []desk.Owed {
		const day = 24 * time.Hour
		return []desk.Owed{
			{Translator: "lingua", Region: "fr", Title: "Summer sale", Words: 12, Since: time.Now().Add(-9 * day), Due: time.Now().Add(-2 * day), Overdue: true, Rework: true, Files: []string{"xliff/out/fr-0123456789.xlf"}},
			{Translator: "lingua", Region: "ja", Title: "Rain jackets", Words: 340, Since: time.Now().Add(-day), Due: time.Now().Add(6 * day), Files: []string{"xliff/out/ja-abcdef0123.xlf"}},
		}
	})
}

func agencysDesk() *memoryDesk {
	pages := clean(4)
	for i := range pages {
		pages[i].Translator = "lingua"
	}
	return newDesk(pages...)
}

func TestARejectionCanGoToTheTranslator(t *testing.T) {
	const ctrlT = "\x14"
	d := agencysDesk()
	use(t, d, func(term *terminal) {
		term.press("r", "Too formal", ctrlT)
		term.shows("back to lingua")
		term.press(enter, "")
		term.shows("back to the translator")
		term.press("r", ctrlT, ctrlT, "Wrong price", enter, "")
		term.press("*", "r", ctrlT, "Stiff", enter, "")
		if got := mapped(d.decisions, func(q desk.Decision) bool { return q.ToTranslator }); !slices.Equal(got, []bool{true, false, true, true}) {
			t.Errorf("went to the translator: %v", got)
		}
	})
}
