package lang

import (
	"strings"

	"pith/internal/base/syntax/facts"
)

var kotlinDialect = facts.Dialect{
	Sharing:        facts.ByNamespace,
	ClosedGlobal:   true,
	Declarers:      "class interface object fun val var typealias",
	ImplicitSelf:   true,
	Extensions:     true,
	Overloads:      true,
	PlainResults:   true,
	Classes:        true,
	MarksOverrides: true,
	CallMember:     "invoke",
	Unknowns:       "Any",
	Reserved: `
		as break class continue do else false for fun if in interface is null object package return super this throw true try typealias typeof
		val var when while`,
	Builtins:   "field Boolean Char Double Float Int Long Nothing Unit String",
	InertMarks: "Deprecated Suppress JvmStatic JvmField JvmOverloads JvmSynthetic JvmInline Throws Volatile Synchronized Transient OptIn PublishedApi Composable",
	// Java's accessors are properties in Kotlin.
	ForeignSpellings: func(name string) []string {
		if property := kotlinPropertyOf(name); property != name {
			return []string{property}
		}
		return nil
	},
	Respell: func(_, _, newName string) string { return kotlinPropertyOf(newName) },
	Prelude: `
class Enum {
  val name: String
  val ordinal: Int
}
class Pair<A, B>(val first: A, val second: B) {
  fun component1(): A
  fun component2(): B
}
class Lazy<T>(val value: T)
class KClass<T>(val java: KClass<T>)
interface Iterable<T> {
  fun forEach(a: (T) -> Unit)
  fun forEachIndexed(a: (Int, T) -> Unit)
  fun onEach(a: (T) -> Unit): List<T>
  fun filter(a: (T) -> Boolean): List<T>
  fun filterNot(a: (T) -> Boolean): List<T>
  fun filterNotNull(): List<T>
  fun <R> filterIsInstance(): List<R>
  fun <R> map(a: (T) -> R): List<R>
  fun <R> mapNotNull(a: (T) -> R): List<R>
  fun <R> flatMap(a: (T) -> List<R>): List<R>
  fun <K> groupBy(a: (T) -> K): Map<K, List<T>>
  fun <K> associateBy(a: (T) -> K): Map<K, T>
  fun sortedBy(a: (T) -> Any): List<T>
  fun sumOf(a: (T) -> Int): Int
  fun any(a: (T) -> Boolean = x): Boolean
  fun all(a: (T) -> Boolean): Boolean
  fun none(a: (T) -> Boolean = x): Boolean
  fun count(a: (T) -> Boolean = x): Int
  fun find(a: (T) -> Boolean): T
  fun first(a: (T) -> Boolean = x): T
  fun firstOrNull(a: (T) -> Boolean = x): T
  fun last(a: (T) -> Boolean = x): T
  fun lastOrNull(a: (T) -> Boolean = x): T
  fun single(a: (T) -> Boolean = x): T
  fun toList(): List<T>
  fun toMutableList(): List<T>
  fun toSet(): List<T>
  fun asSequence(): List<T>
}
interface List<T> : Iterable<T> {
  fun get(i: Int): T
}
interface Map<K, V> {
  class Entry<K, V>(val key: K, val value: V) {
    fun component1(): K
    fun component2(): V
  }
  val keys: List<K>
  val values: List<V>
  val entries: List<Entry<K, V>>
  fun get(k: K): V
  fun getValue(k: K): V
  fun remove(k: K): V
  fun getOrPut(k: K, a: () -> V): V
  fun forEach(a: (Entry<K, V>) -> Unit)
  fun __each__(): Entry<K, V>
}
interface Collection<T> : Iterable<T>
interface Sequence<T> : Iterable<T>
interface Set<T> : Iterable<T>
interface MutableSet<T> : Iterable<T>
interface MutableList<T> : List<T>
class ArrayList<T> : List<T>
class Array<T> : List<T>
typealias MutableMap<K, V> = Map<K, V>
typealias HashMap<K, V> = Map<K, V>
typealias LinkedHashMap<K, V> = Map<K, V>
fun <T> lazy(a: () -> T): Lazy<T>
fun <T> listOf(vararg a: T): List<T>
fun <T> mutableListOf(vararg a: T): List<T>
fun <T> setOf(vararg a: T): List<T>
fun <T> mutableSetOf(vararg a: T): List<T>
fun <T> arrayOf(vararg a: T): List<T>
fun <K, V> mutableMapOf(): Map<K, V>
fun <T> requireNotNull(a: T, b: Any = x): T
fun <T> checkNotNull(a: T, b: Any = x): T
`,
}

// kotlinPropertyOf gives the name by which Kotlin knows an accessor such as getName, and any other name as it is.
func kotlinPropertyOf(accessor string) string {
	const prefix = len("get")
	if !strings.HasPrefix(accessor, "get") && !strings.HasPrefix(accessor, "set") || !startsInUpperCase(accessor[prefix:]) {
		return accessor
	}
	return strings.ToLower(accessor[prefix:prefix+1]) + accessor[prefix+1:]
}
