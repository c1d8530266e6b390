package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

const expenses = `
inputs: [{name: amount, required: true}]
steps:
  - id: review
    assign: {chooser: managers, need: all}
    routes: {approve: pay, reject: end}
  - {id: pay, run: Pay by Transfer}
`

// An expense claim is paid once two managers have approved it.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "expenses")
	check(err)
	defer os.RemoveAll(dir)
	db, err := store.Open(filepath.Join(dir, "state.db"), queue.Schema(), engine.Schema())
	check(err)
	defer db.Close()
	tasks := queue.New(db)
	defer tasks.Close()

	e := engine.New(db, tasks, engine.Options{})
	e.RegisterChooser(engine.Chooser{Name: "managers", Choose: func(*store.Tx, engine.Call) ([]string, error) {
		return []string{"anne", "ben"}, nil
	}})
	e.RegisterStep(engine.Step{
		Name: "pay", Labels: []string{"Pay by Transfer"},
		Work: func(_ context.Context, call engine.Call) (engine.Record, error) {
			fmt.Println("paid", call.Instance.Metadata["amount"], "to", call.Instance.Initiator)
			return nil, nil
		},
	})
	model, err := engine.ParseModel("expenses.yaml", []byte(expenses))
	check(err)

	var claim engine.Instance
	check(db.Update(func(tx *store.Tx) (err error) {
		claim, err = e.Start(tx, engine.Start{Model: model, Initiator: "cleo", Metadata: engine.Metadata{"amount": "120"}})
		return err
	}))
	fmt.Println(claim.State, "at", claim.Step)

	for _, id := range claim.Items {
		check(db.Update(func(tx *store.Tx) error {
			item, _ := e.Item(tx, id)
			fmt.Println(item.Assignees[0], "approves")
			return e.Complete(tx, id, engine.Decision{Actor: item.Assignees[0], Route: "approve"})
		}))
	}
	check(tasks.Drain(context.Background())) // a server would call Run

	check(db.View(func(tx *store.Tx) error {
		claim, _ = e.Instance(tx, claim.ID)
		return nil
	}))
	fmt.Println(claim.State)
	// Output:
	// SUSPENDED at review
	// anne approves
	// ben approves
	// paid 120 to cleo
	// COMPLETED
}
