// Package e2e tests the whole program as its users meet it: by commands, files
// and terminals. It holds nothing but tests.
package e2e
