package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/audit"
	"github.com/signoff/signoff/internal/text/plural"
)

// verifyTree opens no desk, which would make a store.
func (a *app) verifyTree(ctx context.Context, _ []string) error {
	v, err := audit.Tree(ctx, a.dir, time.Now())
	if err != nil {
		return err
	}
	wrong := map[string]bool{}
	for _, f := range v.Findings {
		wrong[f.Page] = true
	}
	err = report(a, v, func() {
		for _, f := range v.Findings {
			a.printLine("%s: %s; %s", f.Page[1:], f.Cause, f.Remedy)
		}
		if len(wrong) == 0 {
			a.printLine("%s in the checkout, all as approved.", plural.Count(v.Files, "regional file"))
		}
	})
	if len(wrong) == 0 {
		return err
	}
	summary := plural.Phrase(len(wrong), "regional file is", "regional files are") + " not as approved"
	if !v.Recorded {
		summary += `; the checkout has no record in ` + record.Dir + `/, so run "signoff adopt" in signoff's clone, and commit that folder`
	}
	return cmp.Or(err, a.fail(summary))
}
