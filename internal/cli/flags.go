package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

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
