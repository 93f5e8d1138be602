package references

import (
	"strings"

	"pith/internal/base/words"
)

// conventionalMethods are those that a language or its standard library calls on
// any type that has them, by family or language. Go's are those of its standard interfaces.
var conventionalMethods = map[string]string{
	"go": `
		Accept Add Addr Alignof AppendBinary AppendText AppendUint16 AppendUint32 AppendUint64 As At Begin BeginTx BlockSize Bounds Bytes
		CheckNamedValue Clone Close CloseNotify CloseWrite ColorIndexAt ColorModel ColumnConverter ColumnTypeDatabaseTypeName
		ColumnTypeLength ColumnTypeNullable ColumnTypePrecisionScale ColumnTypeScanType Columns Commit Common Connect Control Convert
		ConvertValue Cookies CryptBlocks Curve Deadline Decapsulate Decrypt Done Double Draw Driver ECDH EnableFullDuplex Enabled
		Encapsulate Encapsulator Encrypt End Err Error Exec ExecContext Flag Flush FlushError Format Generate Get Glob Gname GoString
		GobDecode GobEncode Handle HasNextResultSet HashFunc Header Hijack Import ImportFrom Info Int63 Is IsBoolFlag IsDir IsOnCurve
		IsValid IsZero LastInsertId Len Less Level LocalAddr Lock LogValue Lstat MarshalBinary MarshalJSON MarshalJSONTo MarshalText
		MarshalXML MarshalXMLAttr ModTime Mode Name Network Next NextResultSet NonceSize NumInput Offsetsof Open OpenConnector Overhead
		Params Ping Pop Pos Precision Prepare PrepareContext Public PublicKey PublicSuffix Push Put PutUint16 PutUint32 PutUint64 Quantize
		Query QueryContext RGBA RGBA64At Raw Read ReadAt ReadByte ReadDir ReadFile ReadFrom ReadLink ReadRequestBody ReadRequestHeader
		ReadResponseBody ReadResponseHeader ReadRune Readdir RemoteAddr Reset ResetSession Rollback RoundTrip RowsAffected RuntimeError
		ScalarBaseMult ScalarMult Scan Seal Seed Seek ServeHTTP Set SetCookies SetDeadline SetRGBA64 SetReadDeadline SetWriteDeadline Sign
		SignMessage Signal Size Sizeof SkipSpace Start Stat String Sub Sum Sum32 Sum64 Swap Sys SyscallConn Temporary Timeout Token Type
		Uint16 Uint32 Uint64 Uname Underlying Unlock UnmarshalBinary UnmarshalJSON UnmarshalJSONFrom UnmarshalText UnmarshalXML
		UnmarshalXMLAttr UnreadByte UnreadRune Unwrap Value Visit Width WithAttrs WithGroup Write WriteAt WriteByte WriteHeader
		WriteRequest WriteResponse WriteString WriteTo XORKeyStream`,
	"java": `
		toString equals hashCode finalize clone close compareTo iterator ` + serialHooks,
	"scala": "apply unapply unapplySeq update foreach map flatMap withFilter",
	"csharp": `
		ToString Equals GetHashCode Dispose DisposeAsync GetEnumerator GetAsyncEnumerator GetAwaiter MoveNext Current Deconstruct Add this`,
	"javascript": "toString toJSON valueOf then next return throw handleEvent",
	"ruby": `
		to_s to_str to_a to_ary to_h to_hash to_i to_int to_proc to_json inspect hash eql? each call coerce succ method_missing
		respond_to_missing? const_missing included extended prepended inherited initialize_copy`,
	"swift": "description debugDescription hash encode deinit subscript callAsFunction wrappedValue projectedValue",
	"dart":  "toString hashCode noSuchMethod call toJson",
}

// serialHooks are called by Java even where they are private.
const serialHooks = "readObject writeObject readResolve writeReplace"

// inertDecorators change a definition, or tell a compiler of it, and hand it to no one.
const inertDecorators = `
	staticmethod classmethod property getter setter deleter cached_property abstractmethod overload final dataclass cache lru_cache
	wraps contextmanager asynccontextmanager derive inline cold track_caller SafeVarargs FunctionalInterface VisibleForTesting cfg allow must_use doc repr deprecated non_exhaustive interface Deprecated
	Obsolete SuppressWarnings Suppress Nullable NonNull NotNull JvmStatic JvmField JvmOverloads discardableResult inlinable available`

// inertBases call no method of the classes that extend them, but for a conventional one.
const inertBases = "Object Generic Protocol ABC Serializable Cloneable Comparable Closeable AutoCloseable IDisposable"

func isInertBase(base string) bool {
	return words.Among(base, inertBases) || strings.HasSuffix(base, "Error") || strings.HasSuffix(base, "Exception")
}
