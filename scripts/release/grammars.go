package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The module carries tree-sitter and its grammars without their licence files.
// These are the notices in their makers' own packages, by the module's folder,
// for what is under the MIT licence.
var grammarCopyrights = map[string]string{
	".":          "2018-2024 Max Brunsfeld",
	"cpp":        "2014 Max Brunsfeld",
	"csharp":     "2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors.",
	"dockerfile": "2021 Camden Cheek",
	"elixir":     "2018-2021 Max Brunsfeld",
	"java":       "2017 Ayman Nadeem",
	"javascript": "2014 Max Brunsfeld",
	"kotlin":     "2019 fwcd",
	"ocaml":      "2020 Max Brunsfeld and Pieter Goetschalckx",
	"php":        "2017 Josh Vera, GitHub; 2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White",
	"python":     "2016 Max Brunsfeld",
	"ruby":       "2016 Rob Rix",
	"rust":       "2017 Maxim Sokolov",
	"scala":      "2018 Max Brunsfeld and GitHub",
	"swift":      "2021 alex-pinkus",
	"typescript": "2017 Max Brunsfeld",
}

// apacheGrammars is what is under the Apache licence.
var apacheGrammars = map[string]string{
	"elixir": "its scanner is Copyright 2021 The Elixir Team",
	"hcl":    "from https://github.com/tree-sitter-grammars/tree-sitter-hcl",
}

// grammars gives the notice of each linked grammar, and then their shared terms.
func (m module) grammars() (string, error) {
	var notices []string
	var apache string
	for _, folder := range m.folders {
		below, _ := filepath.Rel(m.Dir, folder)
		language, _, _ := strings.Cut(filepath.ToSlash(below), "/")
		holders, credit := grammarCopyrights[language], apacheGrammars[language]
		if holders == "" && credit == "" {
			return "", fmt.Errorf("the %s grammar cannot be shipped until its licence's notice is in scripts/release/grammars.go", language)
		}
		if holders != "" {
			notices = append(notices, fmt.Sprintf("%s: Copyright (c) %s", strings.TrimSuffix("tree-sitter-"+language, "-."), holders))
		}
		if credit != "" {
			apache += section("tree-sitter-"+language+", "+credit, "Under the Apache License, Version 2.0, whose text is given here for github.com/spf13/cobra.")
		}
	}
	slices.Sort(notices)
	own, err := os.ReadFile(filepath.Join(m.Dir, "LICENSE"))
	if err != nil {
		return "", err
	}
	terms := strings.Index(string(own), "Permission is hereby granted")
	if terms < 0 {
		return "", fmt.Errorf("%s no longer has the MIT licence, whose terms the grammars need", m.Path)
	}
	return apache + section("tree-sitter and its grammars", strings.Join(slices.Compact(notices), "\n")+"\n\n"+string(own[terms:])), nil
}
