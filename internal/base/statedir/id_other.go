//go:build !linux && !darwin

package statedir

func folderID(string) string { return "" }
