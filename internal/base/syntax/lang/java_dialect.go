package lang

import "pith/internal/base/syntax/facts"

var javaDialect = facts.Dialect{
	Sharing:      facts.ByNamespace,
	ClosedGlobal: true,
	Declarers:    "class interface enum record",
	ImplicitSelf: true,
	Overloads:    true,
	PlainResults: true,
	Classes:      true,
	Reserved: `
		abstract assert boolean break byte case catch char class const continue default do double else enum extends false final finally float
		for goto if implements import instanceof int interface long native new null package private protected public return short static
		strictfp super switch synchronized this throw throws transient true try void volatile while`,
	Conventional: "readObject writeObject readObjectNoData getMessage getLocalizedMessage getCause fillInStackTrace printStackTrace",
	InertMarks: `
		Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable NonNull Nonnull NotNull CheckForNull
		CanIgnoreReturnValue CheckReturnValue VisibleForTesting GuardedBy Contract Documented Retention Target Inherited Repeatable`,
	TestMarks: "Test Before After BeforeEach AfterEach BeforeAll AfterAll BeforeClass AfterClass Disabled Ignore DisplayName Nested Tag",
	InertBases: `
		Object Serializable Cloneable RandomAccess EventListener Enum Comparable Comparator Iterable Iterator Enumeration Runnable Callable
		AutoCloseable Closeable Flushable Appendable Readable CharSequence Supplier Consumer BiConsumer Function BiFunction UnaryOperator
		BinaryOperator Predicate Entry Reader Writer InputStream OutputStream Number`,
	Builtins: `
		Boolean Byte Character ClassLoader Double Error Exception Float IllegalArgumentException IllegalStateException Integer Long Math
		Object Package Process Record Runtime RuntimeException Short System Thread Throwable Void Override Deprecated`,
	// Kotlin's properties have accessors in Java.
	ForeignSpellings: func(name string) []string { return []string{"get" + capitalized(name), "set" + capitalized(name)} },
	Respell:          func(written, _, newName string) string { return written[:len("get")] + capitalized(newName) },
	Prelude:          javaPrelude,
}

// javaPrelude has every public method of the types that are also InertBases.
const javaPrelude = `
interface CharSequence { int length(); char charAt(int i); boolean isEmpty(); CharSequence subSequence(int a, int b); int chars(); int codePoints(); }
class String implements CharSequence {
  static String valueOf(Object a); static String format(Object... a); static String join(Object... a); String substring(int... a);
  String replace(Object a, Object b); String concat(Object a); String[] split(Object... a);
}
class StringBuilder implements CharSequence { StringBuilder append(Object... a); StringBuilder insert(Object... a); }
class StringBuffer extends StringBuilder {}
class Class<T> { T cast(Object a); T newInstance(); String getName(); String getSimpleName(); Class getSuperclass(); Class getComponentType(); }
class Enum { String name(); int ordinal(); int compareTo(Object a); Class getDeclaringClass(); }
class Number { int intValue(); long longValue(); float floatValue(); double doubleValue(); byte byteValue(); short shortValue(); }
interface Comparable<T> { int compareTo(T a); }
interface Comparator<T> { int compare(T a, T b); default Comparator<T> reversed(); default Comparator<T> thenComparing(Object... a); }
interface Runnable { void run(); }
interface Callable<T> { T call(); }
interface AutoCloseable { void close(); }
interface Closeable extends AutoCloseable {}
interface Flushable { void flush(); }
interface Appendable { Appendable append(Object... a); }
interface Readable { int read(Object... a); }
class Reader implements Readable, Closeable { long skip(long a); boolean ready(); boolean markSupported(); void mark(int a); void reset(); long transferTo(Object a); }
class Writer implements Appendable, Closeable, Flushable { void write(Object... a); }
class InputStream extends Reader { int available(); byte[] readAllBytes(); int readNBytes(Object... a); void skipNBytes(long a); }
class OutputStream implements Closeable, Flushable { void write(Object... a); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T a); default Consumer<T> andThen(Object a); }
interface BiConsumer<T, U> { void accept(T a, U b); default BiConsumer<T, U> andThen(Object a); }
interface Function<T, R> { R apply(T a); default <V> Function<T, V> andThen(Function<R, V> a); default <V> Function<V, R> compose(Function<V, T> a); }
interface BiFunction<T, U, R> { R apply(T a, U b); default <V> BiFunction<T, U, V> andThen(Function<R, V> a); }
interface UnaryOperator<T> extends Function<T, T> { T apply(T a); }
interface BinaryOperator<T> extends BiFunction<T, T, T> { T apply(T a, T b); }
interface Predicate<T> { boolean test(T a); default Predicate<T> and(Predicate<T> a); default Predicate<T> or(Predicate<T> a); default Predicate<T> negate(); }
interface ToIntFunction<T> { int applyAsInt(T a); }
interface Enumeration<T> { boolean hasMoreElements(); T nextElement(); default Iterator<T> asIterator(); }
interface Iterator<T> { boolean hasNext(); T next(); void remove(); void forEachRemaining(Consumer<T> a); }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> a); Spliterator<T> spliterator(); }
interface Collection<T> extends Iterable<T> { Stream<T> stream(); Stream<T> parallelStream(); boolean removeIf(Predicate<T> a); int size(); }
interface List<T> extends Collection<T> {
  T get(int i); T remove(int i); T set(int i, T a); T getFirst(); T getLast(); List<T> subList(int a, int b);
  ListIterator<T> listIterator(int... a); void sort(Comparator<T> a); static <E> List<E> of(E... a); static <E> List<E> copyOf(Collection<E> a);
}
interface Set<T> extends Collection<T> { static <E> Set<E> of(E... a); }
interface SortedSet<T> extends Set<T> { T first(); T last(); }
interface Queue<T> extends Collection<T> { T peek(); T poll(); T remove(); T element(); T take(); }
interface Deque<T> extends Queue<T> {
  T pop(); T getFirst(); T getLast(); T peekFirst(); T peekLast(); T pollFirst(); T pollLast(); T removeFirst(); T removeLast();
}
class ArrayList<T> implements List<T> {}
class Vector<T> implements List<T> { T elementAt(int i); }
class Stack<T> extends Vector<T> { T pop(); T peek(); }
class CopyOnWriteArrayList<T> implements List<T> {}
class LinkedList<T> implements List<T>, Deque<T> {}
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
interface BlockingQueue<T> extends Queue<T> {}
class HashSet<T> implements Set<T> {}
class LinkedHashSet<T> implements Set<T> {}
class TreeSet<T> implements SortedSet<T> {}
class ImmutableList<T> implements List<T> {}
class ImmutableSet<T> implements Set<T> {}
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); V setValue(V a); }
  V get(K k); V put(K k, V v); V remove(K k); V getOrDefault(K k, V v); V putIfAbsent(K k, V v); V computeIfAbsent(K k, Function<K, V> f);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); void forEach(BiConsumer<K, V> a); int size();
}
interface SortedMap<K, V> extends Map<K, V> {}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> implements Map<K, V> {}
class TreeMap<K, V> implements Map<K, V> {}
class EnumMap<K, V> implements Map<K, V> {}
class IdentityHashMap<K, V> implements Map<K, V> {}
class ConcurrentHashMap<K, V> implements Map<K, V> {}
class ImmutableMap<K, V> implements Map<K, V> {}
class Optional<T> {
  T get(); T orElse(T a); T orElseGet(Supplier<T> a); T orElseThrow(Object... a); Optional<T> filter(Predicate<T> a); Stream<T> stream();
  <R> Optional<R> map(Function<T, R> a); <R> R flatMap(Function<T, R> a); void ifPresent(Consumer<T> a);
  static <E> Optional<E> of(E a); static <E> Optional<E> ofNullable(E a);
}
interface Stream<T> {
  Stream<T> filter(Predicate<T> a); Stream<T> peek(Consumer<T> a); Stream<T> sorted(Comparator<T>... a); Stream<T> distinct();
  Stream<T> limit(long a); Stream<T> skip(long a); <R> Stream<R> map(Function<T, R> a); <R> R flatMap(Function<T, R> a);
  IntStream mapToInt(ToIntFunction<T> a); IntStream mapToLong(ToIntFunction<T> a); IntStream mapToDouble(ToIntFunction<T> a);
  void forEach(Consumer<T> a); boolean anyMatch(Predicate<T> a); boolean allMatch(Predicate<T> a); boolean noneMatch(Predicate<T> a);
  Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> a); Optional<T> max(Comparator<T> a); List<T> toList();
  static <E> Stream<E> of(E... a);
}
class AtomicReference<T> { T get(); T getAndSet(T a); }
class ThreadLocal<T> { T get(); }
class WeakReference<T> { T get(); }
class SoftReference<T> { T get(); }
interface Future<T> { T get(Object... a); }
class CompletableFuture<T> implements Future<T> { T join(); }
class Objects { static <T> T requireNonNull(T a, Object... b); }
class Arrays { static <T> List<T> asList(T... a); static <T> Stream<T> stream(T[] a); }
class Collections { static <T> List<T> unmodifiableList(List<T> a); static <T> List<T> singletonList(T a); }
`
