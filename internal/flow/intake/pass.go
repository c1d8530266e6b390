package intake

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// A pass is one look at the disk: first a survey, which only reads, and then
// a turn for each page of each family that it found news of.
type pass struct {
	*Intake
	Request
	ctx      context.Context
	config   *setup.Setup
	settings *site.Settings
	site     ledger.Site // as it was when the pass began
	folder   *disk.Folder
	editing  bool // the pass is an Editor's, and reads no page

	files   map[string]*file              // all that was read, by path
	assets  map[string]*file              // likewise
	touched map[string]map[string][]*file // by family and region, the files that are there
	moves   map[string]string             // the family that each moved one was
	commits map[string]git.Commit
	// replaced has, for each family whose master was replaced by a moved one, the family of that one.
	replaced map[string]string
	recorded record.Entries // by earlier stores; read only for an adoption or a new store

	report desk.SyncReport
	topics []string // of the pages that had a turn
	quote  translate.Quote
}

func (in *Intake) begin(ctx context.Context, r Request) (*pass, error) {
	config, err := in.Setup.Reload()
	if err != nil {
		return nil, err
	}
	ps := &pass{
		Intake: in, Request: r, ctx: ctx, config: config, settings: config.Settings,
		files: map[string]*file{}, assets: map[string]*file{}, touched: map[string]map[string][]*file{}, moves: map[string]string{},
		replaced: map[string]string{},
		report:   desk.SyncReport{Changed: []string{}, Copies: []string{}, Failures: []string{}},
	}
	if err := in.DB.View(func(tx *store.Tx) error { ps.site = ledger.GetSite(tx); return nil }); err != nil {
		return nil, err
	}
	// What was missed is found by a scan, which a look must not use to get past the limits.
	missed := !ps.site.Started || ps.reconfigured() || ps.site.Hold != "" && (!ps.site.Burst || r.Limited)
	if missed && !r.Scan && (r.Limited || !ps.site.Burst) {
		ps.Scan, ps.Limited = true, true
	}
	ps.folder, err = disk.Open(in.Root)
	return ps, err
}

func (ps *pass) reconfigured() bool { return ps.site.Setup != ps.config.Fingerprint }

// familiesAtOnce keeps a transaction short enough for a decision not to wait for it.
const familiesAtOnce = 8

var errTakenBack = errors.New("taken back")

// record gives each family its turn. One that must be counted first is done in
// a single transaction, which is then taken back.
func (ps *pass) record() error {
	families, err := ps.agenda()
	if err != nil {
		return err
	}
	size := familiesAtOnce
	if ps.counted() {
		size = max(len(families), 1)
	}
	for some := range slices.Chunk(families, size) {
		err := ps.DB.Update(func(tx *store.Tx) error {
			for _, name := range some {
				if err := ps.ctx.Err(); err != nil {
					return err
				}
				master := ledger.GetMaster(tx, cmp.Or(ps.moves[name], name))
				ps.family(tx, name, ledger.GetRevision(tx, master.Head))
			}
			ps.report.Characters, ps.report.MemoryCharacters = ps.quote.Characters, ps.quote.MemoryCharacters
			ps.report.Translators = ps.quote.ByTranslator
			if ps.DryRun || ps.excess() != "" {
				return errTakenBack
			}
			return nil
		})
		if err != nil && !errors.Is(err, errTakenBack) {
			return err
		}
	}
	if excess := ps.excess(); excess != "" {
		return ps.hold(excess, true)
	}
	if ps.DryRun {
		return nil
	}
	if err := ps.replayRecord(); err != nil {
		return err
	}
	if ps.Scan {
		if err := ps.Recorder.Mend(ps.folder); err != nil {
			return err
		}
	}
	return ps.conclude()
}

// agenda lists the families that get a turn. A moved one comes before the one that it leaves.
func (ps *pass) agenda() ([]string, error) {
	names := slices.Sorted(maps.Keys(ps.moves))
	for _, name := range slices.Sorted(maps.Keys(ps.touched)) {
		if _, moved := ps.moves[name]; !moved {
			names = append(names, name)
		}
	}
	if !ps.Scan || !ps.reconfigured() {
		return names, nil
	}
	err := ps.DB.View(func(tx *store.Tx) error {
		for name := range ledger.Families(tx) {
			if ps.touched[name] == nil {
				names = append(names, name)
			}
		}
		return nil
	})
	return names, err
}

// conclude notes what need not be read again, and that a scan has left nothing behind.
func (ps *pass) conclude() error {
	next := ps.site
	if ps.Scan && (ps.adopt == nil || !ps.site.Started) { // an adoption passes over what is known
		next = ledger.Site{Started: true, Setup: ps.config.Fingerprint, Assets: strings.Join(ps.settings.Assets, "\n")}
	}
	if next == ps.site && len(ps.assets) == 0 && (!ps.Scan || len(ps.files) == 0) {
		return nil
	}
	return ps.DB.Update(func(tx *store.Tx) error {
		ps.stamp(tx)
		ledger.EditSite(tx, func(s *ledger.Site) { *s = next })
		if ps.site.Burst && !next.Burst && !ps.Limited {
			ledger.Log(tx, ledger.Entry{Event: ledger.Released, Actor: ps.By.Person, Account: ps.By.Account, Comment: ps.site.Hold})
		}
		if next.Setup != ps.site.Setup {
			ps.Engine.PollAll(tx) // a translator or the memory may be another
		}
		if next.Setup != ps.site.Setup || next.Hold != ps.site.Hold {
			ps.Queue.Resume(tx)
		}
		return nil
	})
}
