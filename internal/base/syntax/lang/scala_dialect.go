package lang

import "pith/internal/base/syntax/facts"

var scalaDialect = facts.Dialect{
	Sharing:      facts.ByNamespace,
	Declarers:    "class trait object enum def val var type given",
	ImplicitSelf: true,
	Extensions:   true,
	Overloads:    true,
	Classes:      true,
	CallMember:   "apply",
	Unknowns:     "Any AnyRef Dynamic",
	Reserved: `
		abstract case catch class def do else enum export extends false final finally for given if implicit import lazy match new null object
		override package private protected return sealed super then this throw trait true try type val var while with yield`,
	Builtins:     "Boolean Char Double Float Int Long Nothing Unit String None Nil implicit",
	Conventional: "update map flatMap foreach withFilter toString equals hashCode canEqual",
	InertMarks:   "deprecated inline tailrec volatile transient throws nowarn SuppressWarnings",
	InertBases:   "AnyVal AnyRef Any Serializable Product",
	Prelude: `
trait Iterable[T] {
  def foreach(a: T => Unit): Unit
  def map[R](a: T => R): List[R]
  def collect[R](a: T => R): List[R]
  def flatMap[R](a: T => List[R]): List[R]
  def filter(a: T => Boolean): List[T]
  def filterNot(a: T => Boolean): List[T]
  def sortBy(a: T => Any): List[T]
  def find(a: T => Boolean): Option[T]
  def exists(a: T => Boolean): Boolean
  def forall(a: T => Boolean): Boolean
  def count(a: T => Boolean): Int
  def getOrElse(a: T): T
  def get: T
  def head: T
  def last: T
  def headOption: Option[T]
  def tail: List[T]
  def reverse: List[T]
  def toList: List[T]
  def toSeq: List[T]
}
class List[T](a: T*) extends Iterable[T] {
  def apply(i: Int): T
}
class Seq[T](a: T*) extends List[T]
class Vector[T](a: T*) extends List[T]
class Array[T](a: T*) extends List[T]
class Set[T](a: T*) extends Iterable[T]
class Option[T](a: T) extends Iterable[T]
class Some[T](a: T) extends Option[T]
class Map[K, V] {
  def apply(k: K): V
  def get(k: K): Option[V]
  def getOrElse(k: K, v: V): V
  def keys: List[K]
  def values: List[V]
  def __each__(): (K, V)
}
`,
}
