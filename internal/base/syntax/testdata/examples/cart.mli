type t

val empty : t
(** A cart with no items. *)

val total : t -> int
(** Sums the prices. *)

module Item : sig
  val name : t -> string
end
