package lang

import (
	"cmp"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

var csharpDialect = facts.Dialect{
	Sharing:          facts.ByNamespace,
	NestedNamespaces: true,
	Declarers:        "class interface struct enum record delegate global",
	Everywhere:       "global",
	ImplicitSelf:     true,
	Extensions:       true,
	Overloads:        true,
	PlainResults:     true,
	Classes:          true,
	Unknowns:         "dynamic",
	Spellings: func(name string) []string {
		if short, found := strings.CutSuffix(name, "Attribute"); found {
			return []string{short}
		}
		return nil
	},
	Respell: func(_, _, newName string) string { return cmp.Or(strings.TrimSuffix(newName, "Attribute"), newName) },
	Reserved: `
		abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else enum event
		explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long namespace new null object
		operator out override params private protected public readonly ref return sbyte sealed short sizeof static string struct switch this
		throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while`,
	Conventional: `
		GetEnumerator MoveNext Current GetAsyncEnumerator MoveNextAsync Deconstruct GetAwaiter GetResult IsCompleted OnCompleted GetPinnableReference
		ConfigureServices InvokeAsync OnGet OnPost OnGetAsync OnPostAsync Awake FixedUpdate LateUpdate OnEnable OnDisable OnDestroy OnGUI`,
	InertMarks: `
		Obsolete Flags Serializable AttributeUsage Conditional MethodImpl DebuggerStepThrough DebuggerHidden DebuggerBrowsable EditorBrowsable
		SuppressMessage ExcludeFromCodeCoverage Pure NotNull CanBeNull MaybeNull AllowNull NotNullIfNotNull MemberNotNull MemberNotNullWhen
		DoesNotReturn CLSCompliant ThreadStatic NonSerialized StructLayout SecuritySafeCritical SecurityCritical UnmanagedFunctionPointer`,
	TestMarks: "Fact Theory InlineData Test TestCase TestFixture TestMethod TestClass SetUp TearDown Trait",
	InertBases: `
		object Object Attribute EventArgs Enum IDisposable IAsyncDisposable ICloneable IComparable IComparer IEquatable IEqualityComparer IFormattable
		IEnumerable IEnumerator IReadOnlyCollection IReadOnlyList ICollection IList IDictionary IReadOnlyDictionary ISerializable INotifyPropertyChanged`,
	Ignores:  csharpIgnores,
	Builtins: "nameof _",
	Prelude:  csharpPrelude,
}

// csharpIgnores is true of the standard library's classes, whose members only "override" can replace.
func csharpIgnores(base, _ string) bool {
	return words.Among(base, `
		DynamicObject MarshalByRefObject Stream MemoryStream TextReader TextWriter StringWriter List Dictionary HashSet Collection
		ReadOnlyCollection KeyedCollection CollectionBase Stack Queue Comparer EqualityComparer SafeHandle TypeConverter ExpressionVisitor`)
}

// csharpPrelude has every member of the interfaces that are also InertBases.
const csharpPrelude = `
delegate R Func<R>(); delegate R Func<A, R>(A a); delegate R Func<A, B, R>(A a, B b); delegate R Func<A, B, C, R>(A a, B b, C c);
delegate void Action<A>(A a); delegate void Action<A, B>(A a, B b); delegate void Action<A, B, C>(A a, B b, C c);
delegate bool Predicate<A>(A a); delegate int Comparison<A>(A a, A b); delegate void EventHandler<A>(object sender, A a);
class Enum { public bool HasFlag(object a); }
class StringBuilder { public StringBuilder Append(params object[] a); public StringBuilder AppendLine(params object[] a); public StringBuilder AppendFormat(params object[] a); }
interface IDisposable { void Dispose(); }
interface IAsyncDisposable { Task DisposeAsync(); }
interface ICloneable { object Clone(); }
interface IComparable<T> { int CompareTo(T a); }
interface IComparer<T> { int Compare(T a, T b); }
interface IEquatable<T> { bool Equals(T a); }
interface IEqualityComparer<T> { bool Equals(T a, T b); int GetHashCode(T a); }
interface IFormattable { string ToString(string a, object b); }
interface ISerializable { void GetObjectData(object a, object b); }
interface INotifyPropertyChanged { object PropertyChanged { get; } }
interface IEnumerator<T> : IDisposable { T Current { get; } bool MoveNext(); void Reset(); }
interface IEnumerable<T> { IEnumerator<T> GetEnumerator(); }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count { get; } }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int i] { get; } }
interface ICollection<T> : IReadOnlyCollection<T> {
  void Add(T a); void Clear(); bool Contains(T a); void CopyTo(T[] a, int b); bool Remove(T a);
  bool IsReadOnly { get; } bool IsSynchronized { get; } object SyncRoot { get; }
}
interface IList<T> : ICollection<T>, IReadOnlyList<T> { int IndexOf(T a); void Insert(int i, T a); void RemoveAt(int i); bool IsFixedSize { get; } }
class ArrayOf<T> : IList<T> { public int Length; }
class List<T> : IList<T> {
  public T Find(Predicate<T> a); public List<T> FindAll(Predicate<T> a); public int FindIndex(Predicate<T> a); public bool Exists(Predicate<T> a);
  public int RemoveAll(Predicate<T> a); public void ForEach(Action<T> a); public void Sort(Comparison<T> a);
}
class Collection<T> : IList<T> {} class ReadOnlyCollection<T> : IList<T> {} class ObservableCollection<T> : IList<T> {}
class ImmutableArray<T> : IList<T> {} class ImmutableList<T> : IList<T> {} class Span<T> : IList<T> {} class ReadOnlySpan<T> : IList<T> {}
interface ISet<T> : ICollection<T> {} class HashSet<T> : ISet<T> {} class SortedSet<T> : ISet<T> {} class LinkedList<T> : ICollection<T> {}
interface IQueryable<T> : IEnumerable<T> {} class DbSet<T> : IQueryable<T> {}
class Stack<T> : IReadOnlyCollection<T> { public T Pop(); public T Peek(); public void Push(T a); }
class Queue<T> : IReadOnlyCollection<T> { public T Dequeue(); public T Peek(); public void Enqueue(T a); }
class KeyValuePair<K, V> { public K Key; public V Value; }
interface IGrouping<K, V> : IEnumerable<V> { K Key { get; } V __each__(); }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
  V this[K k] { get; } ICollection<K> Keys { get; } ICollection<V> Values { get; } bool ContainsKey(K k); bool TryGetValue(K k, out V v);
  KeyValuePair<K, V> __each__();
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V>, ICollection<KeyValuePair<K, V>> { void Add(K k, V v); bool IsFixedSize { get; } KeyValuePair<K, V> __each__(); }
class Dictionary<K, V> : IDictionary<K, V> { public KeyValuePair<K, V> __each__(); }
class SortedDictionary<K, V> : IDictionary<K, V> { public KeyValuePair<K, V> __each__(); }
class SortedList<K, V> : IDictionary<K, V> { public KeyValuePair<K, V> __each__(); }
class ReadOnlyDictionary<K, V> : IDictionary<K, V> { public KeyValuePair<K, V> __each__(); }
class ImmutableDictionary<K, V> : IDictionary<K, V> { public KeyValuePair<K, V> __each__(); }
class FrozenDictionary<K, V> : IDictionary<K, V> { public KeyValuePair<K, V> __each__(); }
class ConcurrentDictionary<K, V> : IDictionary<K, V> { public V GetOrAdd(K k, Func<K, V> a); public KeyValuePair<K, V> __each__(); }
class Task<T> { public T Result; public Task<T> ConfigureAwait(bool a); }
class ValueTask<T> : Task<T> {}
class Lazy<T> { public T Value; }
static class Enumerable {
  public static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, bool> a);
  public static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, R> a);
  public static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> s, Func<T, IEnumerable<R>> a);
  public static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> s, Func<T, K> a);
  public static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> s, Func<T, K> a);
  public static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> s, Func<T, K> a, Func<T, V> b);
  public static IEnumerable<T> OrderBy<T>(this IEnumerable<T> s, Func<T, object> a, object b = null);
  public static IEnumerable<T> OrderByDescending<T>(this IEnumerable<T> s, Func<T, object> a, object b = null);
  public static IEnumerable<T> ThenBy<T>(this IEnumerable<T> s, Func<T, object> a, object b = null);
  public static IEnumerable<T> Skip<T>(this IEnumerable<T> s, int a);
  public static IEnumerable<T> Take<T>(this IEnumerable<T> s, int a);
  public static IEnumerable<T> Concat<T>(this IEnumerable<T> s, IEnumerable<T> a);
  public static IEnumerable<T> Distinct<T>(this IEnumerable<T> s, object a = null);
  public static IEnumerable<T> Reverse<T>(this IEnumerable<T> s);
  public static IEnumerable<R> Cast<R>(this IEnumerable<object> s);
  public static IEnumerable<R> OfType<R>(this IEnumerable<object> s);
  public static List<T> ToList<T>(this IEnumerable<T> s);
  public static T[] ToArray<T>(this IEnumerable<T> s);
  public static T ElementAt<T>(this IEnumerable<T> s, int a);
  public static T First<T>(this IEnumerable<T> s, Func<T, bool> a = null);
  public static T FirstOrDefault<T>(this IEnumerable<T> s, Func<T, bool> a = null);
  public static T Last<T>(this IEnumerable<T> s, Func<T, bool> a = null);
  public static T LastOrDefault<T>(this IEnumerable<T> s, Func<T, bool> a = null);
  public static T Single<T>(this IEnumerable<T> s, Func<T, bool> a = null);
  public static T SingleOrDefault<T>(this IEnumerable<T> s, Func<T, bool> a = null);
  public static bool Any<T>(this IEnumerable<T> s, Func<T, bool> a = null);
  public static bool All<T>(this IEnumerable<T> s, Func<T, bool> a);
  public static int Sum<T>(this IEnumerable<T> s, Func<T, int> a = null);
  public static R Max<T, R>(this IEnumerable<T> s, Func<T, R> a);
  public static R Min<T, R>(this IEnumerable<T> s, Func<T, R> a);
}
`
