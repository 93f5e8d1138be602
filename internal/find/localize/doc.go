// Package localize x
package localize
