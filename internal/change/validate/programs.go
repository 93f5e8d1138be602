package validate

import "strings"

// Perl is absent on purpose: perl -c runs a file's BEGIN blocks and imports.

var python = program{
	name: "python", commands: "python3 python",
	dialects: [][]string{{"-I", "-S", "-B", "-W", "ignore", "-c", `
import sys
try:
    # A notebook's cell may await, or import from __future__, anywhere: so it is only parsed.
    only_ast = 0x400 if sys.argv[1:] == ["cells"] else 0
    compile(sys.stdin.buffer.read(), "<input>", "exec", only_ast, dont_inherit=True)
except (SyntaxError, ValueError) as e:
    line, column = getattr(e, "lineno", 0) or 1, getattr(e, "offset", 0) or 0
    sys.exit("%d:%d: %s" % (line, max(column, 0), getattr(e, "msg", e)))`}},
	errors: `^(?P<line>\d+):(?P<column>\d+): (?P<message>.*)`,
}

// node is told the module type, because its own guess lets a broken module pass.
func node(moduleTypes ...string) program {
	p := program{
		name: "node --check", commands: "node nodejs",
		errors: `^\[stdin\]:(?P<line>\d+)\n.*\n(?:(?P<indent>[ \t]*)\^*\n)?\n*SyntaxError: (?P<message>.*)`,
		unsure: `^.*<[A-Za-z>].*\n[ \t]*\^+\n+SyntaxError: Unexpected token '<'`, reason: "does not know JSX",
	}
	for _, moduleType := range moduleTypes {
		p.dialects = append(p.dialects, []string{"--check", "--input-type=" + moduleType})
	}
	return p
}

// tscSyntax only lists the files, which makes tsc parse them and check no type.
var tscSyntax = program{
	name: "tsc", commands: "tsc",
	dialects: [][]string{{"--listFilesOnly", "--noEmit", "--noResolve", "--noLib", "--allowJs", "--jsx", "preserve", "--target", "esnext", "--pretty", "false", "{copy}"}},
	errors:   `^input\.\w+\((?P<line>\d+),(?P<column>\d+)\): error (?P<message>.*)`,
}

var rustfmt = program{
	name: "rustfmt", commands: "rustfmt",
	dialects: [][]string{{"--color=never", "--edition=2021"}, {"--color=never", "--edition=2024"}, {"--color=never", "--edition=2015"}},
	errors:   `^error(?:\[\w+\])?: (?P<message>.*)\n\s*--> <stdin>:(?P<line>\d+):(?P<column>\d+)`,
}

var ruby = program{
	name: "ruby -c", commands: "ruby",
	dialects: [][]string{{"--disable-gems", "-W0", "-c", "-"}},
	errors:   `^(?:\S*ruby\S*: )?-:(?P<line>\d+): (?P<message>.*)(?:\n(?:[^.\n].*)\n(?P<indent>[ \t]*)\^)?`,
}

var php = program{
	name: "php -l", commands: "php",
	dialects: [][]string{{"-n", "-d", "short_open_tag=0", "-d", "display_errors=1", "-d", "log_errors=0", "-l"}},
	errors:   `^(?:Parse|Fatal) error: +(?P<message>.*) in Standard input code on line (?P<line>\d+)`,
}

var luac = program{
	name: "luac -p", commands: "luac luac5.4 luac5.3",
	dialects: [][]string{{"-p", "-"}},
	errors:   `stdin:(?P<line>\d+): (?P<message>.*)`,
}

var zsh = program{
	name: "zsh -n", commands: "zsh",
	dialects: [][]string{{"-f", "-n", "{copy}"}},
	errors:   `^input\.\w+:(?P<line>\d+): (?P<message>.*)`,
}

// javac stops after parsing, so it needs no class path.
var javac = program{
	name: "javac", commands: "javac",
	dialects: [][]string{{"-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en", "-encoding", "UTF-8", "-proc:none",
		"-XDshould-stop.ifError=PARSE", "-XDshould-stop.ifNoError=PARSE", "{copy}"}},
	errors: `^input\.java:(?P<line>\d+): error: (?P<message>.*)(?:\n.*\n(?P<indent>[ \t]*)\^)?`,
}

// compiler does not know the project's build flags, so a header that it cannot
// find or compile is no verdict on the file.
func compiler(commands string, languages ...string) program {
	p := program{
		name: strings.Fields(commands)[0] + " -fsyntax-only", commands: commands,
		errors: `^<stdin>:(?P<line>\d+):(?:(?P<column>\d+):)? (?:fatal )?error: (?P<message>.*)`,
		unsure: `fatal error: '?([^\s':]+)(?:: No such file|' file not found)`, reason: "cannot find $1",
	}
	for _, language := range languages {
		arguments := strings.Fields("-fsyntax-only -w -iquote {folder} -idirafter {root} -idirafter {root}/include -x " + language + " -")
		p.dialects = append(p.dialects, arguments)
	}
	return p
}
