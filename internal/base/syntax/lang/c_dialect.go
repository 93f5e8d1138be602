package lang

import "pith/internal/base/syntax/facts"

var cDialect = facts.Dialect{
	Sharing:          facts.ByNamespace,
	Includes:         true,
	NestedNamespaces: true,
	Everywhere:       "using",
	ImplicitSelf:     true,
	Extensions:       true,
	Overloads:        true,
	CallMember:       "operator()",
	Reserved: `
		auto bool break case catch char class const constexpr continue default delete do double else enum explicit extern false float for
		friend goto if inline int long mutable namespace new operator private protected public register return short signed sizeof static
		struct switch template this throw true try typedef typename union unsigned using virtual void volatile while`,
	Spellings:  namePieces,
	Builtins:   "std",
	Wrappers:   "reference_wrapper",
	InertBases: "Test TestWithParam enable_shared_from_this true_type false_type integral_constant",
	Conventional: `begin end cbegin cend swap get what lock unlock try_lock push_back allocate deallocate
		value_type size_type difference_type pointer reference iterator const_iterator iterator_category is_transparent result_type
		SetUp TearDown SetUpTestSuite TearDownTestSuite SetUpTestCase TearDownTestCase`,
	Prelude: `
namespace std {
template <class A, class B> struct pair { A first, _0; B second, _1; };
template <class T> struct vector {
	using iterator = T*; using const_iterator = T*; using reverse_iterator = T*; using const_reverse_iterator = T*; using value_type = T;
	T front(); T back(); T top(); T at(int i); T* data(); T* begin(); T* end(); T* cbegin(); T* cend(); T* rbegin(); T* rend();
	T* find(T value); T* lower_bound(T value); T* upper_bound(T value); T* erase(...);
};
template <class T> struct deque : vector<T> {}; template <class T> struct list : vector<T> {}; template <class T> struct array : vector<T> {};
template <class T> struct set : vector<T> {}; template <class T> struct unordered_set : vector<T> {}; template <class T> struct span : vector<T> {};
template <class T> struct stack : vector<T> {}; template <class T> struct queue : vector<T> {}; template <class T> struct priority_queue : vector<T> {};
template <class K, class V> struct map : vector<pair<K, V>> { pair<K, V> __each__(); V __index__(); V at(K key); };
template <class K, class V> struct unordered_map { pair<K, V> __each__(); V __index__(); V at(K key); pair<K, V>* find(K key); pair<K, V>* begin(); using iterator = pair<K, V>*; using const_iterator = pair<K, V>*; };
template <class T> struct unique_ptr { T* get(); T* release(); T __index__(); };
template <class T> struct shared_ptr { T* get(); };
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct optional { T value(); T value_or(T other); };
template <class T> struct atomic { T load(...); };
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> T move(T value);
template <class T> T forward(T value);
}
`,
}
