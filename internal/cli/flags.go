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

// settings is a flag of K=V that may be repeated for other keys. A value may hold commas.
type settings map[string]string

func (s settings) String() string { return "" }
func (s settings) Type() string   { return "K=V" }

func (s settings) Set(text string) error {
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

// A choice is a flag that takes one of a few words, in any letter case.
type choice struct {
	words []string
	value string
}

func choose[T ~string](cmd *cobra.Command, name, help string, words ...T) *choice {
	c := &choice{}
	for _, word := range words {
		c.words = append(c.words, string(word))
	}
	cmd.Flags().Var(c, name, help+": "+strings.Join(c.words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)) // the flag is there
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "word" }

func (c *choice) Set(text string) error {
	i := slices.IndexFunc(c.words, func(word string) bool { return strings.EqualFold(word, text) })
	if i < 0 {
		return errors.New(yamlfile.Suggest(text, c.words))
	}
	c.value = c.words[i]
	return nil
}

// A moment is a flag that takes a date as people write it, in the machine's zone.
type moment struct{ at *time.Time }

func (m *moment) String() string { return "" }
func (m *moment) Type() string   { return "time" }

func (m *moment) Set(text string) error {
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
