package lang

import (
	"cmp"
	"fmt"
	"go/ast"
	"hash/fnv"
	"path"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

var goDialect = facts.Dialect{
	Sharing:      facts.ByFolder,
	PlainComment: "//",
	Extensions:   true,
	Embeds:       true,
	PlainResults: true,
	IsPlain:      isPlainGoPackage,
	Unknowns:     "any",
	Reserved: `
		break case chan const continue default defer else fallthrough for func go goto if import interface map package range return select
		struct switch type var`,
	Builtins: `
		bool byte cap clear close comparable complex complex64 complex128 copy delete false float32 float64 imag int int8 int16 int32
		int64 iota len make new panic print println real recover rune string true uint uint8 uint16 uint32 uint64 uintptr`,
	// The methods of the standard library's interfaces.
	Conventional: `
		Accept Add Addr Align AppendBinary AppendText As At Begin BeginTx BlockSize Bounds CheckNamedValue Close CloseNotify ColorModel
		ColumnConverter Columns Commit Connect Convert Cookies CryptBlocks Deadline Decrypt Dial DialContext Done Draw Driver Enabled
		Encrypt End Err Error Exec ExecContext Flag Flush Format Generate Get Glob GoString GobDecode GobEncode Handle Hash HashFunc
		Header Hijack Import Info Int63 Is IsBoolFlag IsDir IsValid IsZero LastInsertId Len Less LocalAddr Lock LogValue Lstat
		MarshalBinary MarshalJSON MarshalText MarshalXML MarshalXMLAttr ModTime Mode Name Network Next NonceSize NumInput Open
		OpenConnector Overhead Ping Pop Pos Prepare PrepareContext Public Push Put Query QueryContext RGBA Read ReadAt ReadByte ReadDir
		ReadFile ReadFrom ReadLink ReadRune RemoteAddr Reset ResetSession Rollback RoundTrip RowsAffected Scan Seal Seed Seek ServeHTTP
		Set SetCookies SetDeadline SetReadDeadline SetWriteDeadline Sign Signal Size Start Stat String Sub Sum Sum32 Sum64 Swap Sys
		SyscallConn Temporary Timeout Token Type Uint64 Unlock UnmarshalBinary UnmarshalJSON UnmarshalText UnmarshalXML UnmarshalXMLAttr
		UnreadByte UnreadRune Unwrap Value Visit WithAttrs WithGroup Write WriteAt WriteByte WriteHeader WriteString WriteTo XORKeyStream
		MarshalYAML UnmarshalYAML MarshalTOML UnmarshalTOML`,
	IsForeign: isForeignGoPackage,
	// Those that a type seldom has by chance. The other conventional methods are only doubts.
	Contracts: `package builtin
type error interface{ Error() string }
type fmt_Stringer interface{ String() string }
type io_Reader interface{ Read([]byte) (int, error) }
type io_Writer interface{ Write([]byte) (int, error) }
type io_ReadCloser interface{ io_Reader; Close() error }
type io_WriteCloser interface{ io_Writer; Close() error }
type http_Handler interface{ ServeHTTP(ResponseWriter, *Request) }
type http_RoundTripper interface{ RoundTrip(*Request) (*Response, error) }
type http_ResponseWriter interface{ io_Writer; Header() Header; WriteHeader(int) }
type sort_Interface interface{ Len() int; Less(i, j int) bool; Swap(i, j int) }
type heap_Interface interface{ sort_Interface; Push(any); Pop() any }
type flag_Value interface{ fmt_Stringer; Set(string) error }
type json_Marshaler interface{ MarshalJSON() ([]byte, error) }
type json_Unmarshaler interface{ UnmarshalJSON([]byte) error }
type encoding_TextMarshaler interface{ MarshalText() ([]byte, error) }
type encoding_TextUnmarshaler interface{ UnmarshalText([]byte) error }
type sql_Scanner interface{ Scan(any) error }
`,
	// A library's function is found here by its last name, whatever its package.
	Prelude: `package builtin
type error interface{ Error() string }
type Pointer[T any] struct{ Load, Swap func() T }
func append[S any](S) S
func min[T any](T) T
func max[T any](T) T
func Clone[S any](S) S
func Clip[S any](S) S
func Compact[S any](S) S
func CompactFunc[S any](S) S
func Concat[S any](S) S
func DeleteFunc[S any](S) S
func Backward[S any](S) S
func Collect[E any]([]E) []E
func Sorted[E any]([]E) []E
func SortedFunc[E any]([]E) []E
func MaxFunc[E any]([]E) E
func MinFunc[E any]([]E) E
func OnceValue[F any](F) F
func OnceValues[F any](F) F
`,
}

// isPlainGoPackage is true of the standard library, but for its packages with generic functions.
func isPlainGoPackage(imported string) bool {
	first, _, _ := strings.Cut(imported, "/")
	return !strings.Contains(first, ".") && !words.Among(imported, "cmp iter maps slices sync unique weak")
}

// isForeignGoPackage is false of the standard library, and of packages that only compare and print values for tests.
func isForeignGoPackage(imported string) bool {
	first, _, _ := strings.Cut(imported, "/")
	return strings.Contains(first, ".") && !words.Among(path.Base(imported), "assert require cmp cmpopts gomega quicktest is spew pretty")
}

var goTypeAliases = map[string]string{"byte": "uint8", "rune": "int32"}

// shape hashes the types of a method by their last names, since each file names
// packages in its own way. It is 0 if one of them is a type parameter.
func (g *goNames) shape(signature *ast.FuncType) uint32 {
	hash, isGeneric := fnv.New32a(), false
	var write func(n ast.Node) bool
	write = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			isGeneric = isGeneric || g.Binding(g.Visible(n.Name)).Kind == facts.TypeParameter
			fmt.Fprint(hash, cmp.Or(goTypeAliases[n.Name], n.Name), " ")
		case *ast.SelectorExpr:
			fmt.Fprint(hash, n.Sel.Name, " ")
		case *ast.InterfaceType:
			fmt.Fprint(hash, "any ")
		case *ast.Field:
			for range goFieldNames(n) {
				ast.Inspect(n.Type, write)
			}
		case nil, *ast.ParenExpr:
			return true
		default:
			fmt.Fprintf(hash, "%T ", n)
			return true
		}
		return false
	}
	if ast.Inspect(signature, write); isGeneric {
		return 0
	}
	return max(hash.Sum32(), 1)
}
