defmodule Shop.Cart do
  @moduledoc """
  A basket of items.
  """
  use GenServer
  alias Shop.{Item, Price}
  alias Shop.Tax.Rate, as: TaxRate
  import Enum, only: [map: 2]

  @max_items 20
  @type t :: %__MODULE__{items: [Item.t()]}
  @callback discount(t) :: integer
  defstruct [:owner, items: []]

  @doc "Sums the prices."
  @spec total(t) :: integer
  def total(%{items: []}), do: 0

  def total(cart) when is_map(cart) do
    ~s(it's "#{cart.owner}")
    Enum.sum(map(cart.items, &Price.of/1))
  end

  # Only for this module.
  defp empty?, do: ?"

  defmacro a <~> b do
    quote do: unquote(a) + unquote(b)
  end

  defguard is_small(n) when n < @max_items
  defdelegate size(cart), to: Enum, as: :count

  defprotocol Priced do
    def price(item)
  end

  defimpl String.Chars, for: Shop.Cart do
    def to_string(_cart), do: "cart"
  end
end

defmodule Shop.CartTest do
  use ExUnit.Case

  describe "total/1" do
    @tag :slow
    test "is zero when empty", %{cart: cart} do
      assert Shop.Cart.total(cart) == 0
    end
  end
end
