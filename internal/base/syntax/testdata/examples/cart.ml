(** A basket of items. *)

open Shop.Price

type item = { name : string; mutable count : int }

(** Where an order stands. *)
type state =
  | Open
  | Paid of int

and 'a box = 'a list

exception Empty of string

let max_items = 20

(** Sums the prices (* all of them *). *)
let rec total items =
  let quote = '"' in
  let one item = item.count in
  match items with [] -> 0 | first :: rest -> one first + total rest

and average = fun items -> total items / List.length items

let ( +$ ) a b = a + b
let () = print_string {|it's "open|}

external hash : item -> int = "shop_hash"

module type PRICED = sig
  type t
  val price : t -> int
end

module Make (P : PRICED) = struct
  let double x = 2 * P.price x
end

class counter = object
  val mutable seen = 0
  method next = seen <- seen + 1
end
