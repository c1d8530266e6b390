package steps

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/child"
)

// A commandInput is what a command step's program reads.
type commandInput struct {
	Page       string            `json:"page"`
	Master     string            `json:"master"`
	Region     string            `json:"region"`
	Language   string            `json:"language"`
	Revision   string            `json:"revision"`
	Content    string            `json:"content"`
	Properties map[string]string `json:"properties"`
	Members    []commandMember   `json:"members,omitempty"`
	Instance   string            `json:"instance"`
	Model      string            `json:"model"`
	Step       string            `json:"step"`
	Initiator  string            `json:"initiator"`
	Args       engine.Metadata   `json:"args"`
	Metadata   engine.Metadata   `json:"metadata"`
}

// A commandMember is one page or asset of a set.
type commandMember struct {
	Page     string `json:"page"`
	Region   string `json:"region"`
	Revision string `json:"revision"`
}

// A commandOutput is what it may write.
type commandOutput struct {
	Metadata map[string]scalar `json:"metadata"`
	Status   string            `json:"status"`
	Message  string            `json:"message"`
}

// A scalar is any JSON value, as text. Null is "", which removes the metadata,
// and a list of strings has commas between them.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	var list []string
	switch {
	case json.Unmarshal(data, (*string)(s)) == nil:
	case json.Unmarshal(data, &list) == nil:
		*s = scalar(strings.Join(list, ","))
	default:
		*s = scalar(data)
	}
	return nil
}

const maxCommandOutput = 1 << 20

func (s *Steps) command(ctx context.Context, call engine.Call) (engine.Record, error) {
	if len(call.Node.Command) == 0 {
		return nil, queue.Permanent(errors.New("the step names no program; give it command: [./program, argument]"))
	}
	stdin, err := s.commandInput(call)
	if err != nil {
		return nil, err
	}
	stdout, err := child.Run(ctx, child.Command{Dir: s.Root, Args: call.Node.Command, Stdin: stdin, MaxOutput: maxCommandOutput})
	if errors.Is(err, child.ErrNotFound) {
		err = queue.Permanent(err)
	}
	if err != nil {
		return nil, err
	}
	result, err := readAnswer(call.Node.Command[0], stdout)
	return func(*store.Tx) (engine.Result, error) { return result, nil }, err
}

func (s *Steps) commandInput(call engine.Call) ([]byte, error) {
	in := commandInput{
		Instance: strconv.FormatUint(uint64(call.Instance.ID), 10), Model: call.Instance.Model, Step: call.Node.ID,
		Initiator: call.Instance.Initiator, Args: engine.Metadata{}, Metadata: engine.Metadata{},
	}
	maps.Copy(in.Args, call.Node.Args)
	maps.Copy(in.Metadata, call.Instance.Metadata)
	err := s.DB.View(func(tx *store.Tx) (err error) {
		p, head := subject(tx, call.Instance)
		in.Properties, err = s.Copies.Properties(tx, p)
		if err != nil || head.ID == 0 {
			return err
		}
		in.Page, in.Master, in.Region = p.Path, ledger.GetRevision(tx, head.Master).Path, p.Region
		in.Language, in.Revision = in.Properties["language"], string(head.Hash)
		for _, m := range head.Members {
			in.Members = append(in.Members, commandMember{m.Path, m.Region, string(ledger.GetRevision(tx, m.Revision).Hash)})
		}
		if p.IsSet() {
			in.Region = head.SharedRegion()
			return nil
		}
		if ledger.SizeOf(tx, head.Hash) > page.MaxSize { // it is no page
			return nil
		}
		content, err := ledger.GetBytes(tx, head.Hash)
		if !head.Opaque || utf8.Valid(content) { // JSON cannot carry a picture
			in.Content = string(content)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(in)
}

// readAnswer reads a program's output. Output that is no JSON object is ignored, and the step is done.
func readAnswer(program string, stdout []byte) (engine.Result, error) {
	var out commandOutput
	stdout = bytes.TrimSpace(stdout)
	if bytes.HasPrefix(stdout, []byte("{")) {
		if err := json.Unmarshal(stdout, &out); err != nil {
			return engine.Result{}, queue.Permanent(fmt.Errorf(`%s wrote broken JSON (%w); write {"metadata": {…}, "status": "done"}, or nothing`, program, err))
		}
	}
	result := engine.Result{Set: engine.Metadata{}}
	for key, value := range out.Metadata {
		result.Set[key] = string(value)
	}
	cause := fmt.Errorf("%s: %s", program, cmp.Or(out.Message, "it asked to "+out.Status))
	switch out.Status {
	case "", "done":
	case "wait":
		result.Wait = true
	case "abort":
		result.Abort = cause.Error()
	case "retry":
		return result, cause
	case "fail":
		return result, queue.Permanent(cause)
	default:
		return result, queue.Permanent(fmt.Errorf("%s answered with the status %q; use done, retry, wait, fail or abort", program, out.Status))
	}
	return result, nil
}
