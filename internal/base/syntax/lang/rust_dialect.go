package lang

import "pith/internal/base/syntax/facts"

var rustDialect = facts.Dialect{
	BareModules: true,
	Ambient:     true,
	Declarers:   "macro",
	Extensions:  true,
	Conforms:    true,
	Derefs:      true,
	Wrappers:    "Box Rc Arc Cow Pin Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop Lazy LazyLock LazyCell Deref",
	InertMarks:  "Clone Copy Debug Default PartialEq Eq PartialOrd Ord Hash cfg_attr Arbitrary Error error from source Pod Zeroable",
	TestMarks:   "test bench ignore should_panic rstest",
	Reserved: `
		Self abstract as async await box break const continue crate do dyn else enum extern false final fn for if impl in let loop macro match
		mod move mut override priv pub ref return self static struct super trait true try type typeof unsafe use virtual where while yield`,
	Builtins: "std None drop Send Sync Sized Fn FnMut FnOnce Drop Clone Copy Default From Into TryFrom TryInto AsRef AsMut ToString ToOwned PartialEq Eq PartialOrd Ord Extend",

	MarksOverrides: true,
	WithExamples:   withRustExamples,
	// Types are written as traits, which hold their methods themselves.
	Prelude: `
trait Iterator<T> {
	fn next(self) -> Option<T>; fn next_back(self) -> Option<T>; fn peek(self) -> Option<T>; fn last(self) -> Option<T>; fn nth(self, n: usize) -> Option<T>;
	fn min(self) -> Option<T>; fn max(self) -> Option<T>; fn min_by_key(self, f: fn(T)) -> Option<T>; fn max_by_key(self, f: fn(T)) -> Option<T>;
	fn find(self, f: fn(T)) -> Option<T>; fn find_map<U>(self, f: fn(T) -> Option<U>) -> Option<U>; fn position(self, f: fn(T)) -> Option<usize>;
	fn any(self, f: fn(T)) -> bool; fn all(self, f: fn(T)) -> bool; fn for_each(self, f: fn(T)); fn try_for_each(self, f: fn(T)); fn count(self) -> usize;
	fn map<U>(self, f: fn(T) -> U) -> Iterator<U>; fn filter_map<U>(self, f: fn(T) -> Option<U>) -> Iterator<U>; fn flat_map<U>(self, f: fn(T) -> Iterator<U>) -> Iterator<U>;
	fn filter(self, f: fn(T)) -> Iterator<T>; fn take_while(self, f: fn(T)) -> Iterator<T>; fn skip_while(self, f: fn(T)) -> Iterator<T>; fn inspect(self, f: fn(T)) -> Iterator<T>;
	fn rev(self) -> Iterator<T>; fn cloned(self) -> Iterator<T>; fn copied(self) -> Iterator<T>; fn peekable(self) -> Iterator<T>; fn by_ref(self) -> Iterator<T>;
	fn into_iter(self) -> Iterator<T>; fn skip(self, n: usize) -> Iterator<T>; fn take(self, n: usize) -> Iterator<T>; fn chain(self, more: _) -> Iterator<T>;
	fn enumerate(self) -> Iterator<(usize, T)>; fn zip<U>(self, other: Iterator<U>) -> Iterator<(T, U)>;
	fn fold<U>(self, first: U, f: fn(U, T)) -> U; fn collect<C>(self) -> C; fn __index__(self);
}
trait IntoIterator<T> { fn into_iter(self) -> Iterator<T>; fn __index__(self); }
trait Index<T> { fn __each__(self); }
trait Vec<T> {
	fn new() -> Vec<_>; fn with_capacity(n: usize) -> Vec<_>; fn len(self) -> usize; fn is_empty(self) -> bool;
	fn iter(self) -> Iterator<T>; fn iter_mut(self) -> Iterator<T>; fn into_iter(self) -> Iterator<T>; fn drain(self, range: _) -> Iterator<T>;
	fn first(self) -> Option<T>; fn last(self) -> Option<T>; fn first_mut(self) -> Option<T>; fn last_mut(self) -> Option<T>; fn pop(self) -> Option<T>;
	fn pop_front(self) -> Option<T>; fn pop_back(self) -> Option<T>; fn remove(self, i: usize) -> T; fn swap_remove(self, i: usize) -> T;
	fn to_vec(self) -> Vec<T>; fn as_slice(self) -> Vec<T>; fn as_ref(self) -> Vec<T>; fn windows(self, n: usize) -> Iterator<Vec<T>>; fn chunks(self, n: usize) -> Iterator<Vec<T>>;
	fn retain(self, f: fn(T)); fn sort_by(self, f: fn(T, T)); fn sort_by_key(self, f: fn(T)); fn binary_search_by(self, f: fn(T)); fn binary_search_by_key(self, key: _, f: fn(T));
}
trait HashSet<T> { fn new() -> HashSet<_>; fn iter(self) -> Iterator<T>; fn into_iter(self) -> Iterator<T>; }
trait HashMap<K, V> {
	fn new() -> HashMap<_, _>; fn __each__(self) -> (K, V); fn iter(self) -> Iterator<(K, V)>; fn iter_mut(self) -> Iterator<(K, V)>; fn into_iter(self) -> Iterator<(K, V)>;
	fn keys(self) -> Iterator<K>; fn values(self) -> Iterator<V>; fn values_mut(self) -> Iterator<V>; fn into_values(self) -> Iterator<V>;
	fn get(self, key: K) -> Option<V>; fn get_mut(self, key: K) -> Option<V>; fn remove(self, key: K) -> Option<V>; fn insert(self, key: K, value: V) -> Option<V>;
}
trait VecDeque<T>: Vec<T> {} trait BTreeSet<T>: HashSet<T> {} trait BTreeMap<K, V>: HashMap<K, V> {} trait IndexMap<K, V>: HashMap<K, V> {}
trait Option<T> {
	fn unwrap(self) -> T; fn expect(self, why: str) -> T; fn unwrap_or(self, or: T) -> T; fn unwrap_or_else(self, f: fn()) -> T; fn unwrap_or_default(self) -> T;
	fn as_ref(self) -> Option<T>; fn as_mut(self) -> Option<T>; fn as_deref(self) -> Option<T>; fn take(self) -> Option<T>; fn cloned(self) -> Option<T>; fn copied(self) -> Option<T>;
	fn or(self, other: _) -> Option<T>; fn or_else(self, f: fn()) -> Option<T>; fn filter(self, f: fn(T)) -> Option<T>; fn is_some_and(self, f: fn(T)) -> bool;
	fn map<U>(self, f: fn(T) -> U) -> Option<U>; fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>; fn map_or<U>(self, or: _, f: fn(T) -> U) -> U;
	fn ok_or(self, error: _) -> Result<T, _>; fn ok_or_else(self, f: fn()) -> Result<T, _>; fn get_or_insert_with(self, f: fn()) -> T;
	fn iter(self) -> Iterator<T>; fn into_iter(self) -> Iterator<T>;
}
trait Result<T, E> {
	fn __index__(self) -> E; fn unwrap(self) -> T; fn expect(self, why: str) -> T; fn unwrap_or(self, or: T) -> T; fn unwrap_or_else(self, f: fn(E)) -> T;
	fn unwrap_or_default(self) -> T; fn unwrap_err(self) -> E; fn expect_err(self, why: str) -> E; fn ok(self) -> Option<T>; fn err(self) -> Option<E>;
	fn as_ref(self) -> Result<T, E>; fn map<U>(self, f: fn(T) -> U) -> Result<U, E>; fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
	fn and_then<U>(self, f: fn(T) -> Result<U, E>) -> Result<U, E>; fn context(self, why: _) -> Result<T, _>; fn with_context(self, f: fn()) -> Result<T, _>;
}
fn Some<T>(of: T) -> Option<T>; fn Ok<T>(of: T) -> Result<T, _>; fn Err<E>(of: E) -> Result<_, E>;
trait Box<T> { fn new(of: T) -> Box<T>; fn as_ref(self) -> T; fn as_mut(self) -> T; }
trait Rc<T> { fn new(of: T) -> Rc<T>; fn clone(of: Rc<T>) -> Rc<T>; }
trait Arc<T> { fn new(of: T) -> Arc<T>; fn clone(of: Arc<T>) -> Arc<T>; }
trait Cell<T> { fn new(of: T) -> Cell<T>; fn get(self) -> T; }
trait RefCell<T> { fn new(of: T) -> RefCell<T>; fn borrow(self) -> T; fn borrow_mut(self) -> T; fn into_inner(self) -> T; }
trait Mutex<T> { fn new(of: T) -> Mutex<T>; }
trait str {
	fn len(self) -> usize; fn is_empty(self) -> bool; fn as_bytes(self) -> Vec<u8>; fn bytes(self) -> Iterator<u8>; fn chars(self) -> Iterator<char>;
	fn char_indices(self) -> Iterator<(usize, char)>; fn lines(self) -> Iterator<str>; fn split(self, by: _) -> Iterator<str>; fn as_str(self) -> str;
	fn trim(self) -> str; fn trim_start(self) -> str; fn trim_end(self) -> str; fn trim_start_matches(self, by: _) -> str; fn trim_end_matches(self, by: _) -> str;
	fn strip_prefix(self, by: _) -> Option<str>; fn strip_suffix(self, by: _) -> Option<str>; fn to_string(self) -> String; fn parse<T>(self) -> Result<T, _>;
}
trait Formatter {
	fn debug_struct(self, name: str) -> DebugBuilder; fn debug_tuple(self, name: str) -> DebugBuilder;
	fn debug_list(self) -> DebugBuilder; fn debug_set(self) -> DebugBuilder; fn debug_map(self) -> DebugBuilder;
}
trait DebugBuilder { fn field(self, a: _) -> DebugBuilder; fn entry(self, a: _) -> DebugBuilder; fn entries(self, a: _) -> DebugBuilder; }
fn from_utf8(bytes: _) -> Result<str, _>;
trait String: str { fn new() -> String; fn with_capacity(n: usize) -> String; }
`,
}
