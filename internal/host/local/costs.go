package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path/filepath"
	"strconv"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/tmx"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// Report implements [desk.Costs].
func (d *Desk) Report(_ context.Context, region string) ([]desk.RegionReport, error) {
	if err := d.checkRegion(region); err != nil {
		return nil, err
	}
	return read(d, func(tx *store.Tx) ([]desk.RegionReport, error) {
		reports, progress := []desk.RegionReport{}, d.view(tx).Regions()
		for _, r := range d.settings().Regions {
			if region != "" && r.Name != region || !d.canRead(tx, ledger.Page{Region: r.Name}) {
				continue
			}
			report := desk.RegionReport{Region: r.Name, Language: r.Language, Progress: progress[r.Name]}
			report.Coverage = float64(report.Live) / float64(max(report.Pages, 1))
			d.Translator.AddWork(tx, &report)
			if !d.canReadAll() { // rates are in the settings, which they may not read
				report.Cost, report.Currency = nil, ""
				for i := range report.Translators {
					report.Translators[i].Cost, report.Translators[i].Currency = nil, ""
				}
			}
			reports = append(reports, report)
		}
		return reports, nil
	})
}

func (d *Desk) mayMoveMemory(verb, region string) error {
	if d.Remote {
		return fmt.Errorf("to %s the memory, run signoff on the site's own machine", verb)
	}
	if _, err := d.Setup.Reload(); err != nil {
		return err
	}
	return d.checkRegion(region)
}

// ExportMemory implements [desk.Costs].
func (d *Desk) ExportMemory(_ context.Context, region string) (desk.MemoryExport, error) {
	if err := d.mayMoveMemory("export", region); err != nil {
		return desk.MemoryExport{}, err
	}
	entries, err := d.Translator.Entries(region)
	if err != nil {
		return desk.MemoryExport{}, err
	}
	name := "memory.tmx"
	if region != "" {
		name = "memory-" + url.PathEscape(region) + ".tmx"
	}
	out := desk.MemoryExport{File: filepath.Join(d.Root, site.StateDir, name), Units: len(entries)}
	return out, disk.Write(out.File, 0o666, disk.Bytes(tmx.Write(d.settings().Language, strconv.Itoa(page.Version), entries)))
}

// ImportMemory implements [desk.Costs].
func (d *Desk) ImportMemory(_ context.Context, r desk.MemoryFile) (desk.MemoryImport, error) {
	if err := cmp.Or(d.mayMoveMemory("import", r.Region), d.mayAct()); err != nil {
		return desk.MemoryImport{}, err
	}
	name := filepath.Base(r.File)
	f, err := disk.OpenNamed(disk.Resolve(d.Root, r.File))
	if errors.Is(err, fs.ErrNotExist) {
		return desk.MemoryImport{}, fmt.Errorf("read %s: there is no such file; give its path from the site's root", r.File)
	} else if err != nil {
		return desk.MemoryImport{}, err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil {
		return desk.MemoryImport{}, err
	} else if info.Size() > tmx.MaxSize {
		return desk.MemoryImport{}, fmt.Errorf("%s: the file is larger than the limit of %d MiB; split it", name, tmx.MaxSize>>20)
	}
	return d.Translator.Import(name, io.LimitReader(f, tmx.MaxSize), r.Region)
}
