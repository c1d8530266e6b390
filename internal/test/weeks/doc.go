// Package weeks plays random weeks of an ordinary team's work against the real
// commands. After each action it checks that every live regional page, with
// its pictures, and every live file of a region's own, is one that its region's required review approved.
//
// The oracle knows only command lines, their JSON and files. It must share no
// code with the packages that decide what goes live.
//
//	go test ./internal/test/weeks -weeks 10000 -timeout 1h   # a long search
//	go test ./internal/test/weeks -weeks 1 -first 417        # one week again
package weeks
