package export

import (
	"io"
	"os"
	"time"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

// planMaster adds a master that signoff does not publish, as it is saved, unless it is a draft or outside its dates.
func (p *planning) planMaster(file desk.ExportFile, sitePath string, known ledger.Page) error {
	if !page.Supported(sitePath) {
		p.files[file.Path] = file
		return nil
	}
	data, err := readPage(p.full(file.Path))
	if err != nil {
		return err
	}
	head := ledger.GetRevision(p.tx, known.Head)
	if err := p.checkCascade(sitePath, data, head); err != nil {
		return err
	}
	if len(data) <= page.MaxSize {
		file.Hash = string(disk.Sum(data))
	}
	why, err := p.whyWithheld(sitePath, data, known, head)
	if err != nil && head.ID != 0 { // as with publish_master, the last version that could be read stays
		file.Hash = string(head.Hash)
		why, err = p.whyRevisionWithheld(known, head)
	}
	if err != nil && plan.MayHoldBack(data) { // any other is for the generator to judge
		why = "it may be a draft, and cannot be read: " + err.Error()
	}
	for _, asset := range head.Assets {
		p.shown[asset.Path] = p.shown[asset.Path] || why == ""
	}
	if why == "" {
		p.files[file.Path] = file
	} else {
		p.leaveOut(file.Path, why)
	}
	return nil
}

// checkCascade refuses a section's page that cannot be read if it has, or had, values that may make the pages below it drafts.
func (p *planning) checkCascade(sitePath string, data []byte, head ledger.Revision) error {
	if !p.Settings.Project.Cascades(sitePath, data, ledger.PeekBytes(p.tx, head.Hash)) {
		return nil
	}
	return generator.CheckSection(sitePath, data)
}

// readPage returns a file or, of one that is too large for a page, enough to show that.
func readPage(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, page.MaxSize+1))
}

// whyWithheld says why a master's working bytes are not to be built now, or is "".
func (p *planning) whyWithheld(sitePath string, data []byte, known ledger.Page, head ledger.Revision) (string, error) {
	if disk.Sum(data) == head.Hash {
		return p.whyRevisionWithheld(known, head)
	}
	parsed, err := p.Copies.Parse(sitePath, data)
	if err != nil {
		return "", err
	}
	from, until, err := p.Copies.Dates("", parsed)
	return describeWait(parsed.Draft(), from, until, p.tx.Now()), err
}

// whyRevisionWithheld also knows of a campaign that an admin has moved.
func (p *planning) whyRevisionWithheld(known ledger.Page, head ledger.Revision) (string, error) {
	when, err := p.Publisher.Planned(p.tx, known, head)
	return describeWait(head.Draft, when.From, when.Until, p.tx.Now()), err
}

func describeWait(draft bool, from, until, now time.Time) string {
	switch {
	case draft:
		return "it is a draft"
	case from.After(now):
		return "it goes live at " + from.Format(time.RFC3339)
	case !until.IsZero() && !until.After(now):
		return "it came down at " + until.Format(time.RFC3339)
	}
	return ""
}
