package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/signoff/signoff/internal/text/dates"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// keyValues is a flag of K=V that may be repeated for other keys. A value may hold commas.
type keyValues map[string]string

func (s keyValues) String() string { return "" }
func (s keyValues) Type() string   { return "K=V" }

func (s keyValues) Set(text string) error {
	key, value, ok := strings.Cut(text, "=")
	key = strings.TrimSpace(key)
	if !ok || key == "" {
		return errors.New("write it as name=value")
	}
	earlier, given := s[key]
	if given && earlier != value {
		return fmt.Errorf("%s takes one value, and already has %q; give it once", key, earlier)
	}
	s[key] = value
	return nil
}

// A choiceFlag is a flag that takes one of a few words, in any letter case.
type choiceFlag struct {
	words []string
	value string
}

func addChoiceFlag[T ~string](cmd *cobra.Command, name, help string, words ...T) *choiceFlag {
	c := &choiceFlag{}
	for _, word := range words {
		c.words = append(c.words, string(word))
	}
	cmd.Flags().Var(c, name, help+": "+strings.Join(c.words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)) // the flag is there
	return c
}

func (c *choiceFlag) String() string { return c.value }
func (c *choiceFlag) Type() string   { return "word" }

func (c *choiceFlag) Set(text string) error {
	i := slices.IndexFunc(c.words, func(word string) bool { return strings.EqualFold(word, text) })
	if i < 0 {
		return errors.New(yamlfile.Suggest(text, c.words))
	}
	c.value = c.words[i]
	return nil
}

// A timeFlag is a flag that takes a date as people write it, in the machine's zone.
type timeFlag struct{ at *time.Time }

func (m *timeFlag) String() string { return "" }
func (m *timeFlag) Type() string   { return "time" }

func (m *timeFlag) Set(text string) error {
	t, err := dates.Relative(text, time.Now())
	m.at = &t
	return err
}

// takes checks the number of arguments, and names the missing one from the usage line.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("%s needs %s", cmd.Name(), strings.TrimSuffix(strings.Fields(cmd.Use)[1+len(args)], "..."))
		case most != many && len(args) > most:
			return fmt.Errorf("%s does not take %q", cmd.Name(), args[most])
		}
		return nil
	}
}

const many = -1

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
