package lang

import "pith/internal/base/syntax/facts"

var swiftDialect = facts.Dialect{
	Sharing:      facts.ByNamespace,
	Declarers:    "class struct enum actor protocol func let var typealias",
	ImplicitSelf: true,
	Extensions:   true,
	Conforms:     true,
	Overloads:    true,
	Classes:      true,
	CallMember:   "callAsFunction",
	Unknowns:     "Any AnyObject",
	Reserved: `
		as break case catch class continue default defer deinit do else enum extension fallthrough false for func guard if import in init inout
		internal is let nil operator private protocol public repeat return self static struct subscript super switch throw throws true try
		typealias var where while`,
	Builtins:     "Bool Double Float Int String Void newValue oldValue self _",
	Spellings:    func(name string) []string { return []string{"$" + name, "_" + name} },
	Respell:      func(written, _, newName string) string { return written[:1] + newName },
	Conventional: "hash hashValue description debugDescription errorDescription rawValue allCases id wrappedValue projectedValue buildBlock",
	InertMarks:   "available discardableResult inlinable usableFromInline inline frozen MainActor State Binding Published StateObject ObservedObject ViewBuilder",
	InertBases:   "AnyObject Sendable Equatable Hashable Comparable Identifiable CaseIterable CustomStringConvertible Int",
	Prelude: `
struct Array<T> {
  var first: T
  var last: T
  subscript(i: Int) -> T { x }
  func append(_ a: T) {}
  func contains(_ a: T) -> Bool {}
  func removeFirst() -> T {}
  func removeLast() -> T {}
  func forEach(_ a: (T) -> Void) {}
  func filter(_ a: (T) -> Bool) -> [T] {}
  func sorted(by a: (T, T) -> Bool = x) -> [T] {}
  func reversed() -> [T] {}
  func enumerated() -> [(Int, T)] {}
  func map<R>(_ a: (T) -> R) -> [R] {}
  func compactMap<R>(_ a: (T) -> R) -> [R] {}
  func flatMap<R>(_ a: (T) -> [R]) -> [R] {}
}
struct Dictionary<K, V> {
  var keys: [K]
  var values: [V]
  subscript(k: K) -> V { x }
  func __each__() -> (K, V) {}
}
`,
}
