package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// overridable are the flags that say who acts, and where. After the command's name,
// each replaces its value from before the name, which a shell alias may supply.
var overridable = []string{"as", "site"}

// A singleValue is the value of a flag that holds one thing. It refuses a
// second, different value, which would otherwise replace the first in silence.
type singleValue struct {
	pflag.Value
	given    []string
	defaults int // how many of the first values are only defaults for the later ones
}

func (v *singleValue) Set(text string) error {
	rivals := v.given
	if len(v.given) >= v.defaults {
		rivals = v.given[v.defaults:]
	}
	if len(rivals) > 0 && rivals[0] != text {
		return fmt.Errorf("it takes one value, and already has %q; give it once", rivals[0])
	}
	v.given = append(v.given, text)
	return v.Value.Set(text)
}

// refuseRepeats makes every flag that does not collect values a [singleValue].
// args is the command line that root is about to parse.
func refuseRepeats(root *cobra.Command, args []string) {
	// Flags that set the same variable have equal values, and so count as one flag.
	singles := map[pflag.Value]*singleValue{}
	guard := func(f *pflag.Flag) {
		switch f.Value.(type) {
		case pflag.SliceValue, keyValues, *singleValue:
			return
		}
		if singles[f.Value] == nil {
			singles[f.Value] = &singleValue{Value: f.Value}
		}
		f.Value = singles[f.Value]
	}
	for _, name := range overridable {
		value := root.PersistentFlags().Lookup(name).Value
		singles[value] = &singleValue{Value: value, defaults: countBeforeCommand(root, args, name)}
	}
	for queue := []*cobra.Command{root}; len(queue) > 0; queue = queue[1:] {
		queue[0].PersistentFlags().VisitAll(guard)
		queue[0].Flags().VisitAll(guard)
		queue = append(queue, queue[0].Commands()...)
	}
}

// countBeforeCommand returns how often a global flag is given before the command's name.
func countBeforeCommand(root *cobra.Command, args []string, name string) (count int) {
	leading := pflag.NewFlagSet("", pflag.ContinueOnError)
	leading.AddFlagSet(root.PersistentFlags())
	leading.SetInterspersed(false)
	leading.SetOutput(io.Discard)
	// An error only ends the count. The real parse reports it.
	_ = leading.ParseAll(args, func(f *pflag.Flag, _ string) error {
		if f.Name == name {
			count++
		}
		return nil
	})
	return count
}
