package desk

import (
	"context"
	"fmt"
	"strings"
)

// Costs says what translation has taken, and moves the memory in and out.
type Costs interface {
	// Report covers one region, or with "" all that the person may read.
	Report(ctx context.Context, region string) ([]RegionReport, error)
	// Owed lists what agencies have not returned, for one region or with "" all that the person may read. The first is due first.
	Owed(ctx context.Context, region string) ([]Owed, error)
	// ExportMemory writes the memory of one region's language, or of all, as a TMX file in the site's state folder.
	ExportMemory(ctx context.Context, region string) (MemoryExport, error)
	// ImportMemory adds a TMX file to the memory. It changes and approves no page.
	ImportMemory(context.Context, MemoryFile) (MemoryImport, error)
}

// Words counts the source words that needed a translation, by where that came from.
type Words struct {
	Repeated int `json:"repeated"` // translated once, for another place
	Matched  int `json:"matched"`  // in the memory
	Close    int `json:"close"`    // sent to the translator, with a close match in the memory
	New      int `json:"new"`
}

// A Bill is some words, and what the translators take for them.
type Bill struct {
	Words      Words `json:"words"`
	Characters int   `json:"characters"` // that are sent
	// Cost is nil unless a translator with a rate has a part in it.
	Cost     *float64 `json:"cost"`
	Currency string   `json:"currency"`
}

// Add adds another bill, whose currency is the same.
func (b *Bill) Add(other Bill) {
	w, o := b.Words, other.Words
	b.Words, b.Characters = Words{w.Repeated + o.Repeated, w.Matched + o.Matched, w.Close + o.Close, w.New + o.New}, b.Characters+other.Characters
	if other.Cost != nil {
		sum := *other.Cost
		if b.Cost != nil {
			sum += *b.Cost
		}
		b.Cost, b.Currency = &sum, other.Currency
	}
}

// Money writes the cost, or "" if there is none.
func (b Bill) Money() string {
	switch {
	case b.Cost == nil:
		return ""
	case *b.Cost > 0 && *b.Cost < 0.005:
		return strings.TrimSpace("<0.01 " + b.Currency)
	}
	return strings.TrimSpace(fmt.Sprintf("%.2f %s", *b.Cost, b.Currency))
}

// A LanguageBill is what a dry run expects for one language.
type LanguageBill struct {
	Language string `json:"language"`
	Bill
}

// Total adds up the languages.
func Total(bills []LanguageBill) (total Bill) {
	for _, b := range bills {
		total.Add(b.Bill)
	}
	return total
}

// A RegionReport says how complete a region is, and what it has taken.
type RegionReport struct {
	Region   string `json:"region"`
	Language string `json:"language"`
	Progress
	// Coverage is the share of its pages that are live and up to date, from 0 to 1.
	Coverage float64 `json:"coverage"`
	Bill
	// EditRate is that of all its translators together. It is nil until one's work has been reviewed.
	EditRate    *float64         `json:"editRate"`
	Translators []TranslatorWork `json:"translators"`
}

// Edits says how often each translator's work was edited, as in "deepl 12% of 250".
func (r RegionReport) Edits() string {
	var parts []string
	for _, t := range r.Translators {
		if t.EditRate != nil {
			parts = append(parts, fmt.Sprintf("%s %.0f%% of %d", t.Name, 100**t.EditRate, t.Reviewed))
		}
	}
	return strings.Join(parts, ", ")
}

// TranslatorWork is what one translator has done for a region.
type TranslatorWork struct {
	Name string `json:"name"`
	Bill
	// Reviewed counts its segments on pages that were approved or edited, and Edited those that a person changed.
	Reviewed int      `json:"reviewed"`
	Edited   int      `json:"edited"`
	EditRate *float64 `json:"editRate"`
}

// A MemoryExport is a TMX file that was written.
type MemoryExport struct {
	File  string `json:"file"`
	Units int    `json:"units"`
}

// A MemoryFile is a TMX file to import.
type MemoryFile struct {
	File string // absolute, or from the site's root
	// Region, if set, takes only that region's language, and takes any variant of it that reads alike.
	Region string
}

// A MemoryImport says what became of a TMX file's translations.
type MemoryImport struct {
	Added     int `json:"added"`
	Unchanged int `json:"unchanged"`
	// Outranked counts those that approved wording or the memory folder comes before. They are kept too.
	Outranked int      `json:"outranked"`
	Skipped   int      `json:"skipped"`
	Notes     []string `json:"notes"` // why some were skipped
}

// String sums it up in a sentence.
func (m MemoryImport) String() string {
	return fmt.Sprintf("Translations: %d added, %d there already, %d behind the site's own wording, %d skipped.", m.Added, m.Unchanged, m.Outranked, m.Skipped)
}
