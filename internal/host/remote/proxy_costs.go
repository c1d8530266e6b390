package remote

import (
	"context"

	"github.com/signoff/signoff/internal/desk"
)

func (p proxy) Report(ctx context.Context, in string) ([]desk.RegionReport, error) {
	return call[[]desk.RegionReport](ctx, p, "Report", in)
}

func (p proxy) Owed(ctx context.Context, in string) ([]desk.Owed, error) {
	return call[[]desk.Owed](ctx, p, "Owed", in)
}

func (p proxy) ExportMemory(ctx context.Context, in string) (desk.MemoryExport, error) {
	return call[desk.MemoryExport](ctx, p, "ExportMemory", in)
}

func (p proxy) ImportMemory(ctx context.Context, in desk.MemoryFile) (desk.MemoryImport, error) {
	return call[desk.MemoryImport](ctx, p, "ImportMemory", in)
}
