package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// personFlag is the one flag that may be overridden: after the command's name,
// it replaces its value from before the name, which a shell alias may supply.
const personFlag = "as"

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
		case pflag.SliceValue, settings, *singleValue:
			return
		}
		if singles[f.Value] == nil {
			singles[f.Value] = &singleValue{Value: f.Value}
		}
		f.Value = singles[f.Value]
	}
	person := root.PersistentFlags().Lookup(personFlag).Value
	singles[person] = &singleValue{Value: person, defaults: countBeforeCommand(root, args, personFlag)}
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
