package lang

import "pith/internal/base/syntax/facts"

const scriptCallMember = "()"

// scriptLibraryTypes are the global types that a project may add members to.
const scriptLibraryTypes = `
	Array Boolean Console Date Document Element Error Event EventTarget Function HTMLElement HTMLElementTagNameMap ImportMeta
	ImportMetaEnv JSON Map Math Navigator Node Number Object Promise RegExp Request Response Set String Symbol Window WindowEventMap`

// scriptDialect serves TypeScript too: nothing there enforces a type once it has been cast away.
var scriptDialect = facts.Dialect{
	Ambient:         true,
	Declarers:       "function class const let var interface type enum namespace",
	Dynamic:         true,
	Structural:      true,
	CallMember:      scriptCallMember,
	Wrappers:        "Promise PromiseLike Ref",
	ReservedMembers: true,
	Reserved: `
		await break case catch class const continue debugger default delete do else enum export extends false finally for function if
		implements import in instanceof interface let new null package private protected public return static super switch this throw true try
		typeof var void while with yield`,
	Conventional: "children handleEvent key next ref return then toJSON toString valueOf",
	Loaded: `
		GET HEAD POST PUT PATCH DELETE OPTIONS getServerSideProps getStaticProps getStaticPaths generateMetadata generateStaticParams
		metadata revalidate middleware loader action load actions prerender handle handler activate deactivate`,
	BlindCallees: `
		console Object Array Boolean String Promise expect assert structuredClone dispatch getState useReducer useDispatch useSelector
		useImperativeHandle useDebugValue useDeferredValue useSyncExternalStore createStore produce set get`,
	InertBases:      "Record",
	InertMarks:      "deprecated override",
	PreludeLanguage: "typescript",
	Builtins: scriptLibraryTypes + `
		AbortController AbortSignal ArrayBuffer BigInt Blob Buffer File FormData Headers Infinity Intl NaN Proxy RangeError Reflect
		TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array afterAll afterEach arguments beforeAll beforeEach clearInterval
		clearTimeout console describe document exports expect fetch global globalThis isFinite isNaN it jest module navigator parseFloat
		parseInt process queueMicrotask require self setInterval setTimeout structuredClone test window`,
	// What React, Vue and Svelte export is found here by its name, whatever module it is taken from.
	Prelude: `export {}
interface String {
  charAt(): string; concat(): string; normalize(): string; padEnd(): string; padStart(): string; repeat(): string; replace(): string
  replaceAll(): string; slice(): string; substr(): string; substring(): string; toLowerCase(): string; toString(): string
  toUpperCase(): string; trim(): string; trimEnd(): string; trimStart(): string; split(): string[]; match(): string[]
  length: number; includes(): boolean; indexOf(): number; startsWith(): boolean; endsWith(): boolean; __each__(): string; __index__(): string
}
type Visit<T, U> = (item: T, index: number) => U
class Array<T> {
  static from<U>(items: U[]): U[]; length: number
  at(): T; pop(): T; shift(): T; push(...items: T[]): number; unshift(...items: T[]): number; includes(item: T): boolean; indexOf(item: T): number
  concat(...items: (T | T[])[]): T[]; slice(): T[]; splice(start: number, count: number, ...items: T[]): T[]; fill(item: T): T[]; join(): string
  reverse(): T[]; toReversed(): T[]; values(): T[]; keys(): number[]; entries(): [number, T][]; flat(): any[]
  sort(order: (a: T, b: T) => number): T[]; toSorted(order: (a: T, b: T) => number): T[]
  filter(f: Visit<T, boolean>): T[]; find(f: Visit<T, boolean>): T; findLast(f: Visit<T, boolean>): T; findIndex(f: Visit<T, boolean>): number
  some(f: Visit<T, boolean>): boolean; every(f: Visit<T, boolean>): boolean; forEach(f: Visit<T, boolean>): void
  map<U>(f: Visit<T, U>): U[]; flatMap<U>(f: Visit<T, U[]>): U[]; reduce<U>(f: (sum: U, item: T) => U, first: U): U
}
class Set<T> {
  constructor(items: T[]); size: number
  add(item: T): Set<T>; has(item: T): boolean; delete(item: T): boolean; clear(): void; values(): T[]; keys(): T[]; forEach(f: Visit<T, boolean>): void
}
class Map<K, V> {
  constructor(entries: [K, V][]); size: number
  get(key: K): V; set(key: K, value: V): Map<K, V>; has(key: K): boolean; delete(key: K): boolean; clear(): void
  keys(): K[]; values(): V[]; entries(): [K, V][]; forEach(f: (value: V, key: K) => boolean): void; __each__(): [K, V]
}
import ReadonlyArray = Array; import Iterable = Array; import IterableIterator = Array; import AsyncIterable = Array; import Generator = Array
import AsyncGenerator = Array; import ReadonlySet = Set; import WeakSet = Set; import ReadonlyMap = Map; import WeakMap = Map
import PureComponent = Component; import FunctionComponent = FC; import ComponentType = FC; import ElementType = FC
import MutableRefObject = RefObject; import ComputedRef = Ref; import ShallowRef = Ref; import shallowRef = ref;
interface Record<K, V> { [key: string]: V }
class Promise<T> {
  constructor(start: (resolve: (value: T) => void) => void)
  static resolve<U>(value: U): Promise<U>; static all<U>(values: U): Promise<U>
  then<U>(f: (value: T) => U): Promise<U>; catch(): Promise<T>; finally(): Promise<T>
}
const Object = {
  keys(): string[] {}, values<V>(of: Record<string, V>): V[] {}, entries<V>(of: Record<string, V>): [string, V][] {},
  freeze<T>(of: T): T {}, assign<T, U>(to: T, from: U): T & U {},
}
class Component<P, S> { constructor(props: P); props: P; state: S; setState(state: S): void }
interface FC<P> { (props: P): any }
interface RefObject<T> { current: T }
interface Context<T> { Provider(props: { value: T }): any }
function memo<T>(component: T): T
function forwardRef<R, P>(render: (props: P, ref: R) => any): FC<P>
function createContext<T>(value: T): Context<T>
function useContext<T>(context: Context<T>): T
function useState<T>(value: T | (() => T)): [T, (value: T | ((last: T) => T)) => void]
function useRef<T>(value: T): RefObject<T>
function useMemo<T>(make: () => T): T
function useCallback<T>(f: T): T
interface Ref<T> { value: T }
function ref<T>(value: T): Ref<T>
function computed<T>(get: () => T): Ref<T>
function reactive<T>(value: T): T
function withDefaults<T>(props: T, defaults: T): T
function writable<T>(value: T): T[]
function $state<T>(value: T): T
function $derived<T>(value: T): T
`,
}
